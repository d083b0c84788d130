import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import type { CSSProperties, ReactNode } from 'react';
import { IconButton } from './Button';

interface DialogProps extends Primitive.DialogProps {
  /** The button that opens it, unless `open` is given. */
  trigger?: ReactNode;
  title: string;
  width?: string;
}

export function Dialog({ trigger, title, width, children, ...rest }: DialogProps): ReactNode {
  return (
    <Primitive.Root {...rest}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="dialog-overlay" />
        <Primitive.Content
          className="dialog"
          aria-describedby={undefined}
          style={{ '--dialog-width': width } as CSSProperties}
        >
          <div className="dialog-heading">
            <Primitive.Title>{title}</Primitive.Title>
            <Primitive.Close asChild>
              <IconButton icon={X} label="Close" />
            </Primitive.Close>
          </div>
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
