import { useMutation } from "@tanstack/react-query";
import { Button, type ButtonProps } from "./Button";
import { toast } from "./Toasts";

/** A button that asks the server for something at once, and says how it went. */
export function ActionButton({
  action,
  done,
  ...rest
}: ButtonProps & { action: () => Promise<unknown>; done?: string }) {
  const { mutate, isPending } = useMutation({
    mutationFn: action,
    onSuccess: () => done && toast(done),
    onError: (error) => toast(error.message, "bad"),
  });
  return <Button busy={isPending} onClick={() => mutate()} {...rest} />;
}
