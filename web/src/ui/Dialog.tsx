import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";
import { Form, type FormProps } from "./Form";

interface DialogProps {
  title: string;
  /** The button that opens it. */
  trigger: ReactNode;
  description?: ReactNode;
  wide?: boolean;
}

export function Dialog({ title, trigger, description, wide, children, ...state }: DialogProps & Radix.DialogProps) {
  return (
    <Radix.Root {...state}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Overlay className="overlay">
          <Radix.Content
            className={wide ? "card dialog wide" : "card dialog"}
            // A stray click must not throw away a form, or a secret that is shown once.
            onPointerDownOutside={(event) => event.preventDefault()}
            // In an editor, Escape frees the Tab key.
            onEscapeKeyDown={(event) => document.activeElement?.closest(".monaco-editor") && event.preventDefault()}
            {...(description ? {} : { "aria-describedby": undefined })}
          >
            <Radix.Title>{title}</Radix.Title>
            {description && <Radix.Description className="muted">{description}</Radix.Description>}
            {children}
            <Radix.Close asChild>
              <IconButton icon={X} label="Close" look="quiet icon close" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

type FormDialogProps<T> = DialogProps &
  FormProps<T> & {
    /** Shown in place of the form once it has succeeded. Without it the dialog closes. */
    result?: (result: T) => ReactNode;
  };

export function FormDialog<T>({ title, trigger, description, wide, result, onDone, ...form }: FormDialogProps<T>) {
  const [open, setOpen] = useState(false);
  const [shown, setShown] = useState<ReactNode>(null);
  function finish(value: T): void {
    if (result) setShown(result(value));
    else setOpen(false);
    onDone?.(value);
  }
  function toggle(opening: boolean): void {
    setShown(null);
    setOpen(opening);
  }
  return (
    <Dialog {...{ title, trigger, wide, open }} description={shown ? undefined : description} onOpenChange={toggle}>
      {shown ? (
        <>
          {shown}
          <div className="row end">
            <Button onClick={() => toggle(false)} ref={focus}>
              Done
            </Button>
          </div>
        </>
      ) : (
        <Form {...form} onDone={finish} cancel={<Button onClick={() => toggle(false)}>Cancel</Button>} />
      )}
    </Dialog>
  );
}

const focus = (element: HTMLElement | null): void => element?.focus();
