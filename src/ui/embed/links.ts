import { encodeLink, type ViewState } from '../../pad/link';
import { useStore, viewForLink } from '../store';

/** A link to the pad as it stands, on what is shown now. Throws where the pad is too big for one. */
export function linkToShown(extra: ViewState = {}): string {
  const state = useStore.getState();
  return new URL(location.pathname + encodeLink(state.pad, { ...viewForLink(state), ...extra }), location.href).href;
}
