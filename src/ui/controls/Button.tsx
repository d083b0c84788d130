import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'quiet';
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({ variant, small, icon: Icon, className, children, ...rest }: ButtonProps): ReactNode {
  const classes = ['button', variant, small && 'small', className].filter(Boolean).join(' ');
  return (
    <button type="button" className={classes} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** A button that shows only its icon. The label is its tooltip and its accessible name. */
export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button variant="quiet" className="icon-only" aria-label={label} title={label} {...rest} />;
}
