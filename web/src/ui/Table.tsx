import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import { useParam } from "../lib/address";
import { Button } from "./Button";
import { Loaded, type Pending } from "./States";

export interface Column<Row> {
  /** Empty for a column of buttons. */
  title: string;
  cell: (row: Row) => ReactNode;
  /** The name to sort by. It goes into the address as ?sort=NAME or ?sort=-NAME, for the page to act on. */
  sort?: string;
  /** A numeric column is set flush right; a broad one takes a phone's whole width. */
  kind?: "numeric" | "broad";
}

interface TableProps<Row> {
  label: string;
  columns: (Column<Row> | false)[];
  empty?: ReactNode;
}

function Heading<Row>({ column: { title, sort, kind } }: { column: Column<Row> }) {
  const [order, setOrder] = useParam("sort");
  const direction = order === sort ? "ascending" : order === `-${sort}` ? "descending" : undefined;
  const Icon = direction ? { ascending: ArrowUp, descending: ArrowDown }[direction] : ChevronsUpDown;
  const descendsNext = direction ? direction === "ascending" : kind === "numeric";
  return (
    <th scope="col" className={kind} aria-sort={direction}>
      {sort ? (
        <button type="button" onClick={() => setOrder(descendsNext ? `-${sort}` : sort)}>
          {title}
          <Icon />
        </button>
      ) : (
        title || <span className="unseen">Actions</span>
      )}
    </th>
  );
}

function keyOf(row: unknown, index: number): string | number {
  return (row as { id?: string }).id ?? index;
}

export function Table<Row>({ label, columns, rows, empty }: TableProps<Row> & { rows: readonly Row[] }) {
  const shown = columns.filter((column) => column !== false);
  if (rows.length === 0 && empty) return empty;
  return (
    <div className="table-frame" tabIndex={0} role="group" aria-label={label}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {shown.map((column) => (
              <Heading key={column.title} column={column} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)}>
              {shown.map(({ title, cell, kind }) => (
                <td key={title} className={kind} data-label={title}>
                  {title ? cell(row) : <div className="row end">{cell(row)}</div>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export interface Paged<Row> extends Pending<Row[]> {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export function ShowMore({ list }: { list: Paged<unknown> }) {
  return (
    list.hasNextPage && (
      <Button busy={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
        Show more
      </Button>
    )
  );
}

export function PagedTable<Row>({ list, ...table }: TableProps<Row> & { list: Paged<Row> }) {
  return (
    <div className="stack">
      <Loaded query={list}>{(rows) => <Table rows={rows} {...table} />}</Loaded>
      <ShowMore list={list} />
    </div>
  );
}

/** A cell's main line, with a quieter one beneath. */
export function TwoLines({ children, below }: { children: ReactNode; below: ReactNode }) {
  return (
    <>
      <div>{children}</div>
      {below && <div className="muted small">{below}</div>}
    </>
  );
}
