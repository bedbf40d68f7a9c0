import js from "@eslint/js";
import globals from "globals";

const web = "client/pyramid_race_client/web";

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and chat are strangers' text. Build nodes with h().",
        })),
      ],
    },
  },
  {
    // Rules and state get no `window` or `document`, which keeps them apart from the DOM.
    files: [`${web}/{game,state}/*.js`],
    languageOptions: { globals: globals["shared-node-browser"] },
  },
  {
    files: [`${web}/*.js`, `${web}/{page,parts,screens}/*.js`],
    languageOptions: { globals: globals.browser },
  },
  { files: ["**/*.js"], ignores: [`${web}/**`], languageOptions: { globals: globals.node } },
];
