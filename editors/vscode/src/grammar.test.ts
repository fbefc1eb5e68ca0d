// Colours lines with the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR = "hlsl.tmLanguage.json";

/** Each line, with the first part of the scope of each token that has one. */
const LINES: Record<string, string> = {
  "#include <a/b.hlsli> // c": "#include:keyword <a/b.hlsli>:string // c:comment",
  "[[vk::binding(0)]] RWTexture2D<half4> a;":
    "vk::binding:entity 0:constant RWTexture2D:support half4:storage",
  "[unroll] for (;;) a[i][j].in = f(1.5e-3f, x2);":
    "unroll:entity for:keyword in:variable f:entity 1.5e-3f:constant",
  "sample float4x4 m : SV_Target; sample = 0x1Fu;":
    "sample:storage float4x4:storage SV_Target:support 0x1Fu:constant",
  'printf("a \\" // b");': 'printf:entity "a \\" // b":string',
};

test("tokens get their scopes", async () => {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: async () => parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR),
  });
  const grammar = await registry.loadGrammar("source.hlsl");
  for (const [line, expected] of Object.entries(LINES)) {
    const tokens = (grammar?.tokenizeLine(line, null).tokens ?? []).filter(
      (it) => it.scopes.length > 1,
    );
    const shown = tokens.map(
      (it) => `${line.slice(it.startIndex, it.endIndex)}:${it.scopes[1]?.split(".")[0]}`,
    );
    assert.equal(shown.join(" "), expected);
  }
});
