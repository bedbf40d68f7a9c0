// Modules and stylesheets that are left out of the first load.

import { redraw } from "./dom.js";

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/**
 * Adds `styles/NAME.css` to the page, once. Call it at the top of a module that is loaded on demand.
 * @param {...string} names
 */
export function useStyles(...names) {
  for (const name of names.filter((each) => !sheets.has(each))) {
    const href = new URL(`../styles/${name}.css`, import.meta.url);
    const loaded = new Promise((onload, onerror) => {
      const link = document.createElement("link");
      document.head.append(Object.assign(link, { rel: "stylesheet", href, onload, onerror }));
    });
    sheets.set(name, loaded);
  }
}

/**
 * A module that is fetched on first use, and counts as loaded once its stylesheets are too.
 * @template T
 * @param {() => Promise<T>} importModule
 */
export function lazy(importModule) {
  /** @type {T | null} */
  let module = null;
  /** @type {Promise<T> | null} */
  let loading = null;
  const fetchAll = async () => {
    const imported = await importModule();
    await Promise.all(sheets.values());
    return (module = imported);
  };
  const handle = {
    failed: false,
    /** For an event handler. */
    load: () => (loading ??= fetchAll().finally(redraw)),
    /** For a view: null until the module has come, and then the page is drawn again. */
    get() {
      if (!loading) handle.load().catch(() => (handle.failed = true));
      return module;
    },
  };
  return handle;
}
