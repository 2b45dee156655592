export class History<T> {
  constructor(
    readonly current: T,
    readonly depth: number,
  ) {}

  record(_state: T): void {}

  undo(): boolean {
    return false;
  }

  redo(): boolean {
    return false;
  }
}
