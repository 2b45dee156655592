import { Download, Trash2 } from "lucide-react";
import { downloadJson } from "../../lib/download";
import { ActionButton } from "../../ui/ActionButton";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Check } from "../../ui/Fields";

interface Props {
  /** Whose data, as in "Erase your data". */
  whose: string;
  read: () => Promise<unknown>;
  erase: () => Promise<unknown>;
}

export function CandidateData({ whose, read, erase }: Props) {
  return (
    <div className="row">
      <ActionButton icon={Download} action={async () => downloadJson("candidate-data.json", await read())}>
        Export data
      </ActionButton>
      <FormDialog
        title={`Erase ${whose} data?`}
        description="Code, drafts, results and reviews are deleted for good. The account goes with its last application."
        trigger={
          <Button look="danger" icon={Trash2}>
            Erase data
          </Button>
        }
        submit="Erase for good"
        danger
        done="Erased"
        action={erase}
      >
        <Check required label="I understand that this cannot be undone" />
      </FormDialog>
    </div>
  );
}
