import "./overlays.css";
import { Check, type LucideIcon, X } from "lucide-react";
import { DropdownMenu, Dialog as RadixDialog } from "radix-ui";
import { type MouseEvent, type ReactElement, type ReactNode, useLayoutEffect } from "react";
import { create } from "zustand";
import { IconButton } from "./Button";
import { recoverFocus } from "./focus";

const useOpenOverlays = create(() => 0);

/** Whether a menu or dialog is open. The native browser pane would cover it. */
export function useOverlayOpen(): boolean {
  return useOpenOverlays((count) => count > 0);
}

export function CountsAsOverlay() {
  useLayoutEffect(() => {
    useOpenOverlays.setState((count) => count + 1);
    return () => useOpenOverlays.setState((count) => count - 1);
  }, []);
  return null;
}

interface MenuAction {
  label: string;
  hint?: string;
  icon?: LucideIcon;
  /** Makes the item one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  onSelect(): void;
}

/** `false` stands for an item that is left out. */
export type MenuItem = MenuAction | { heading: string } | "separator" | false;

interface MenuProps {
  trigger: ReactElement;
  items: MenuItem[];
  align?: "start" | "end";
  onOpen?(): void;
  onClose?(): void;
}

/** An item may have put the focus in a field, and the menu's button must not take it back. */
function leaveFocusInField(event: Event) {
  if (document.activeElement?.matches(":is(input, textarea):not([role=dialog] *)")) event.preventDefault();
}

export function Menu({ trigger, items, align = "start", onOpen, onClose }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false} onOpenChange={(open) => (open ? onOpen : onClose)?.()}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={leaveFocusInField}
        >
          <CountsAsOverlay />
          {items.map((item, index) => (
            <MenuEntry key={index} item={item} />
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function MenuEntry({ item }: { item: MenuItem }) {
  if (!item) return null;
  if (item === "separator") return <DropdownMenu.Separator className="menu-separator" />;
  if ("heading" in item) return <DropdownMenu.Label className="menu-heading">{item.heading}</DropdownMenu.Label>;
  const { label, hint, icon: Icon, checked, danger, disabled, onSelect } = item;
  return (
    <DropdownMenu.Item
      className={danger ? "menu-item tone-error" : "menu-item"}
      aria-label={label}
      disabled={disabled}
      onSelect={() => onSelect()}
      {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
    >
      {Icon && <Icon aria-hidden />}
      <span className="grow">
        {label}
        {hint && <span className="menu-hint">{hint}</span>}
      </span>
      {checked && <Check className="tone-accent" aria-hidden />}
    </DropdownMenu.Item>
  );
}

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** True by default, for a dialog that is mounted only while it is wanted. */
  open?: boolean;
  size?: "small" | "medium" | "large" | "full";
  /** Keeps a stray click beside the dialog from closing it. */
  holdsInput?: boolean;
  /** The buttons at the foot. */
  actions?: ReactNode;
  children?: ReactNode;
  onClose(): void;
}

export function Dialog({ open = true, ...rest }: DialogProps) {
  return open && <OpenDialog {...rest} />;
}

const keepFocus = (event: MouseEvent) => event.preventDefault();

function OpenDialog({ title, description, size = "small", holdsInput, actions, children, onClose }: DialogProps) {
  return (
    <RadixDialog.Root open onOpenChange={() => onClose()}>
      <RadixDialog.Portal>
        <RadixDialog.Overlay className="scrim" onMouseDown={keepFocus} />
        <RadixDialog.Content
          className="dialog"
          data-size={size}
          onCloseAutoFocus={recoverFocus}
          onPointerDownOutside={(event) => holdsInput && event.preventDefault()}
          {...(!description && { "aria-describedby": undefined })}
        >
          <CountsAsOverlay />
          <RadixDialog.Title className="dialog-title truncate">{title}</RadixDialog.Title>
          {description && <RadixDialog.Description className="muted">{description}</RadixDialog.Description>}
          {children && <div className="dialog-body">{children}</div>}
          {actions && <div className="dialog-actions">{actions}</div>}
          <IconButton className="dialog-close" icon={X} label="Close" onClick={() => onClose()} />
        </RadixDialog.Content>
      </RadixDialog.Portal>
    </RadixDialog.Root>
  );
}
