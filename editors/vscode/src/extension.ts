import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const settings = workspace.getConfiguration("welkin");
  const server = { command: settings.get("path", "welkin"), args: ["lsp", ...settings.get<string[]>("flags", [])] };
  const documentSelector = ["glsl", "hlsl", "shaderlab"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("welkin", server, { documentSelector });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
