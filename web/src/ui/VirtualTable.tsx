import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useEffect, useEffectEvent, useRef } from "react";

export interface VirtualColumn<Row> {
  title: string;
  /** The least width in rem, and the share of what is left over. */
  width: [least: number, share: number];
  cell: (row: Row, index: number) => ReactNode;
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  /** Keep it the same between renders, so that scrolling draws only the new rows. */
  columns: VirtualColumn<Row>[];
  onNearEnd?: () => void;
}

const ROW_PX = 44;

function Line<Row>({ row, index, columns }: { row: Row; index: number; columns: VirtualColumn<Row>[] }) {
  return (
    <div role="row" aria-rowindex={index + 2} style={{ top: index * ROW_PX, height: ROW_PX }}>
      {columns.map(({ cell }, at) => (
        <div role="cell" key={at}>
          {cell(row, index)}
        </div>
      ))}
    </div>
  );
}

const MemoLine = memo(Line) as typeof Line;

/** A table of any length, of which only the rows in view exist. */
export function VirtualTable<Row>({ label, rows, columns, onNearEnd }: Props<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 6,
    useFlushSync: false,
  });
  const items = virtual.getVirtualItems();
  const nearEnd = (items.at(-1)?.index ?? 0) > rows.length - 200;
  const askForMore = useEffectEvent(() => onNearEnd?.());
  useEffect(() => {
    if (nearEnd) askForMore();
  }, [nearEnd, rows.length]);

  const layout = {
    "--tracks": columns.map(({ width: [least, share] }) => `minmax(${least}rem, ${share}fr)`).join(" "),
    minWidth: `${columns.reduce((sum, { width: [least] }) => sum + least, 0)}rem`,
  };
  return (
    <div className="table-frame virtual" ref={scroller} tabIndex={0} role="group" aria-label={label}>
      <div role="table" aria-label={label} aria-rowcount={rows.length + 1} style={layout}>
        <div role="row" aria-rowindex={1}>
          {columns.map(({ title }, at) => (
            <div role="columnheader" key={at} title={title}>
              {title}
            </div>
          ))}
        </div>
        <div role="rowgroup" style={{ height: virtual.getTotalSize() }}>
          {items.map(({ index }) => (
            <MemoLine key={index} row={rows[index] as Row} index={index} columns={columns} />
          ))}
        </div>
      </div>
    </div>
  );
}
