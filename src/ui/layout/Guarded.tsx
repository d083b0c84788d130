import { Component, Suspense, type ReactNode } from 'react';
import { Button, EmptyState } from '../controls';
import { diagnosticOf } from '../../runner/faults';

/** Keeps a part that is loading, or has failed, from taking the rest of the page with it. */
export class Guarded extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: diagnosticOf(error).message };
  }

  override render(): ReactNode {
    if (!this.state.failure) return <Suspense>{this.props.children}</Suspense>;
    return (
      <EmptyState>
        <span role="alert">{this.state.failure}</span>
        <Button onClick={() => location.reload()}>Reload the page</Button>
      </EmptyState>
    );
  }
}
