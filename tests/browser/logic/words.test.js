import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const web = new URL("../../../client/pyramid_race_client/web/", import.meta.url);
const read = (path) => readFileSync(new URL(path, web), "utf8");
const words = (part, language) =>
  Object.assign(
    {},
    ...readdirSync(new URL(`../locales/${language}/`, web))
      .filter((name) => name.startsWith(`${part}.`))
      .map((name) => JSON.parse(read(`../locales/${language}/${name}`))),
  );

// tests/terminal/test_words.py holds every other language to the keys and placeholders of English.

test("every key that the code names has words", () => {
  const known = { ...words("shared", "en"), ...words("browser", "en") };
  const code = readdirSync(web, { recursive: true })
    .filter((path) => path.endsWith(".js"))
    .map(read)
    .join("");
  const keys = [...code.matchAll(/\b(?:t|openDialog|confirmFirst)\(\s*"([^"]+)"/g)].map(
    (match) => match[1],
  );
  assert.ok(keys.length > 100);
  assert.deepEqual(
    keys.filter((key) => !(key in known || `${key}.other` in known)),
    [],
  );
});

test("every error and close code of the protocol has words", () => {
  const errors = read("../../../protocol.md").split("\n## Errors")[1].split("\n## ")[0];
  const codes = [...errors.matchAll(/^\| `?([a-z_\d]+)`? \|/gm)].map((match) => match[1]);
  const known = { ...words("shared", "en"), ...words("browser", "en") };
  assert.ok(codes.length > 50);
  assert.deepEqual(
    codes.filter((code) => !(`error.${code}` in known)),
    [],
  );
});

test("no key is in two of the files that the browser gets as one", () => {
  const keys = readdirSync(new URL("../locales/en/", web))
    .filter((name) => /^(shared|browser)\./.test(name))
    .flatMap((name) => Object.keys(JSON.parse(read(`../locales/en/${name}`))));
  assert.deepEqual(
    keys.filter((key, at) => keys.indexOf(key) !== at),
    [],
  );
});
