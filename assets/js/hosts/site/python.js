// Starting the worker, calling it, and stopping it. It holds nothing that the page cannot supply
// again, so a new one can take its place at any time.

import { inSight } from "../../explorer/dom.js";
import { part, SITE } from "./parts.js";

const RUNTIME = ["pyodide", "wasm", "stdlib", "packages"];

/** Events: "progress" with a share from 0 to 1 and what is being done, and then "started". */
export class Python extends EventTarget {
  #files;
  #worker = null;
  #ready = null;
  #waiting = new Map();
  #calls = 0;

  /** `files` holds the visitor's own. */
  constructor(files) {
    super();
    this.#files = files;
  }

  start() {
    return this.#ready ??= this.#start()
      .catch((error) => {
        this.#stop(error);
        throw new Error(`Python could not be started. ${error.message}`);
      })
      .finally(() => this.dispatchEvent(new Event("started")));
  }

  /** Gives its memory back, unless it is at work. */
  rest() {
    if (this.#worker && !this.#waiting.size) this.#stop();
  }

  async call(method, ...values) {
    const supplied = new Set();
    while (true) {
      const uploads = JSON.stringify(await this.#files.titles());
      await this.start();
      const [outcome, value] = await this.#post({ method, uploads, values });
      if (outcome === "value") return value;
      if (outcome === "error") throw new Error(value);
      if (supplied.has(value)) throw new Error(`“${value}” could not be loaded.`);
      supplied.add(value);
      const isPart = Object.hasOwn(SITE.parts, value);
      const content = isPart ? { packed: await part(value) } : await this.#files.content(value);
      await this.call("supply", value, content);
    }
  }

  async #start() {
    await inSight();
    const parts = {}, total = RUNTIME.reduce((sum, name) => sum + SITE.parts[name].bytes, 0);
    let loaded = 0;
    this.#report(0, "Loading Python");
    await Promise.all(RUNTIME.map(async (name) => {
      parts[name] = await part(name);
      loaded += SITE.parts[name].bytes;
      this.#report(loaded / total / 2, "Loading Python");
    }));
    const address = `data:text/javascript;charset=utf-8,${encodeURIComponent(SITE.worker)}`;
    this.#worker = new Worker(address, { type: "module" });
    this.#worker.onerror = () => this.#stop(new Error("It is not allowed to run a worker here."));
    this.#worker.onmessage = ({ data: { id, answer, progress, fatal } }) => {
      if (fatal !== undefined) return this.#stop(new Error(fatal));
      if (progress) return this.#report((1 + progress) / 2, "Starting Python");
      this.#waiting.get(id).resolve(answer);
      this.#waiting.delete(id);
    };
    await this.#post({ parts, course: JSON.stringify(SITE.course) });
  }

  #post(message) {
    return new Promise((resolve, reject) => {
      this.#worker.postMessage({ id: ++this.#calls, ...message });
      this.#waiting.set(this.#calls, { resolve, reject });
    });
  }

  #stop(error) {
    this.#worker?.terminate();
    this.#worker = this.#ready = null;
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
  }

  #report(share, doing) {
    this.dispatchEvent(new CustomEvent("progress", { detail: { share, doing } }));
  }
}
