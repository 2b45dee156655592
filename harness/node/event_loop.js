// Watches the event loop for errors that nobody catches, and for the moment when it has no work.
"use strict";

const { clearTimeout, setImmediate, setTimeout } = require("node:timers");

/** How long leftover timers and handles may keep a finished run waiting for a late failure. */
const LINGER_MS = 1000;
const ERROR_EVENTS = ["uncaughtException", "unhandledRejection"];

class EventLoop {
  /** @type {(() => void) | undefined} */
  #onIdle;
  #onError;

  /**
   * @param {(thrown: unknown) => void} onError
   * @param {() => void} onStuck Called when the loop has no work although something is awaited.
   */
  constructor(onError, onStuck) {
    this.#onError = onError;
    for (const event of ERROR_EVENTS) process.removeAllListeners(event).on(event, onError);
    process.removeAllListeners("beforeExit").on("beforeExit", () => {
      setImmediate(() => (this.#onIdle ?? onStuck)());
    });
  }

  /** Whether an uncaught error would still be seen. */
  isWatched() {
    return (
      !process.hasUncaughtExceptionCaptureCallback() &&
      ERROR_EVENTS.every((event) =>
        process.rawListeners(/** @type {any} */ (event)).includes(this.#onError),
      )
    );
  }

  /** @returns {Promise<void>} */
  idle() {
    return new Promise((resolve) => {
      this.#onIdle = () => {
        this.#onIdle = undefined;
        clearTimeout(timer);
        setImmediate(resolve);
      };
      const timer = setTimeout(this.#onIdle, LINGER_MS).unref();
    });
  }
}

/**
 * Lets all that is queued run first.
 * @returns {Promise<void>}
 */
function nextTurn() {
  return new Promise((resolve) => setImmediate(resolve));
}

exports.EventLoop = EventLoop;
exports.nextTurn = nextTurn;
