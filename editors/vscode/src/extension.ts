// Starts hlsl-server for HLSL files.
//
// Invariant: all that is known of HLSL is in the server, so every editor gets the same.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const INSTALL = "Install it with `cargo install --path hlsl-server`, or set `hlsl.server`.";

let client: LanguageClient | undefined;

async function restart(): Promise<void> {
  await deactivate();
  const command = vscode.workspace.getConfiguration("hlsl").get("server", "hlsl-server");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "hlsl" }));
  // In the workspace's folder, Windows would start a program of that name from there.
  const server = { command, options: { cwd: __dirname } };
  client = new LanguageClient("hlsl", "HLSL", server, { documentSelector });
  await client.start().catch(() => {
    void vscode.window.showErrorMessage(`${command} did not start. ${INSTALL}`);
  });
}

function choose(): Thenable<unknown> {
  const wanted = { kind: "source.seeAs", apply: "never" };
  return vscode.commands.executeCommand("editor.action.sourceAction", wanted);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("hlsl.restart", restart),
    vscode.commands.registerCommand("hlsl.choose", choose),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("hlsl.server") && restart(),
    ),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.dispose();
  }
}
