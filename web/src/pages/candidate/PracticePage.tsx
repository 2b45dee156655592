import { useState } from "react";
import { api } from "../../api/client";
import { useGet } from "../../api/queries";
import { useUser } from "../../api/session";
import { storage } from "../../lib/storage";
import { LoadedPage, Page } from "../../ui/Page";
import type { Task } from "../assessment/TaskView";
import type { Draft } from "./draft";
import { starterOf, Workspace } from "./Workspace";

function Practice({ task }: { task: Task }) {
  const id = `practice-${useUser().id}`;
  const [draft, setDraft] = useState(() => storage.readJson<Draft>(`work:${id}`) ?? starterOf(task));
  function change(next: Draft): void {
    setDraft(next);
    storage.write(`work:${id}`, JSON.stringify(next));
  }
  return (
    <Workspace
      {...{ id, task, draft }}
      onChange={change}
      run={(body) => api.post("/api/candidate/practice/runs", { body })}
    />
  );
}

export function PracticePage() {
  return (
    <LoadedPage title="Practice" query={useGet("/api/candidate/practice")}>
      {(task) => (
        <Page wide title={task.title} lead="Get to know the editor. Nothing here is scored, or shown to anyone.">
          <Practice task={task} />
        </Page>
      )}
    </LoadedPage>
  );
}
