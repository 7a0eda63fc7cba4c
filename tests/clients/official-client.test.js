// The official TypeScript client runs the loop over stdio, HTTP and the proxy.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { URL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const program = (name) => resolve(process.env.MINDLE_BIN, name);

const transports = {
  stdio: (env) => new StdioClientTransport({ command: program("mindle-mcp"), env }),
  proxy: (env) => new StdioClientTransport({ command: program("mindle"), args: ["mcp", "proxy", "host"], env }),
  http: (env, url) =>
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${env.TOKEN}` } } }),
};

for (const [name, transport] of Object.entries(transports)) {
  test(`a note wakes the client over ${name}, and its reply is stored`, async (context) => {
    const folder = realpathSync(mkdtempSync("/tmp/mindle-"));
    const [path, env] = [`${folder}/plan.md`, { MINDLE_HOME: `${folder}/home`, MINDLE_USER: "reader" }];
    const mindle = (...args) => execFileSync(program("mindle"), args, { env, stdio: "pipe" }).toString().trim();
    writeFileSync(path, "The gateway allows **100 requests** a minute.\n");
    const app = spawn(program("mindle"), ["serve", "--http", "0", path], { env });
    const client = new Client({ name: "cursor-vscode", version: "1" });
    context.after(async () => {
      await client.close();
      app.kill();
      await once(app, "exit");
      rmSync(folder, { recursive: true });
    });
    const url = (await once(createInterface(app.stderr), "line"))[0].split(" ").at(-1);
    env.TOKEN = mindle("mcp", "add", "box", "--http");
    mindle("mcp", "add", "host", "--url", url, "--secret", "TOKEN");
    await client.connect(transport(env, url));
    const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;

    const waiting = call("wait_for_annotation_event", { timeout_seconds: 20 });
    await client.listTools();
    const id = mindle("annotate", path, "--text", "allows 100 requests a", "--note", "Why?");
    const [{ annotation }] = (await waiting).events;
    await call("comment_on_annotation", { path, id, text: "Load.", expected_revision: annotation.revision });

    assert.equal(annotation.location.source, "allows **100 requests** a");
    const [{ text, agent_tag }] = JSON.parse(mindle("list", path, "--json")).annotations[0].thread;
    assert.deepEqual([text, agent_tag], ["Load.", "cursor"]);
    assert.deepEqual((await call("wait_for_annotation_event", { timeout_seconds: 1 })).events, []);
  });
}
