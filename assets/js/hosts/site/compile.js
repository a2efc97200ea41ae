// Deno runs this when a site is built. It turns the two archives in its working folder to bytecode.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [indexURL] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(resolve(indexURL, "pyodide.mjs")).href);
// Column numbers for tracebacks would be a fifth of the bytecode.
const env = { PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ indexURL, env, stdLibURL: resolve("stdlib.zip") });
const { FS } = pyodide, packages = pyodide.pyimport("site").getsitepackages()[0];
pyodide.unpackArchive(Deno.readFileSync("packages.zip"), "zip", { extractDir: packages });

const bytecode = pyodide.pyimport("regplane.components.hosts.site.bytecode");
bytecode.use_the_engine();
const stdlib = pyodide.pyimport("json").__file__.replace(/\/json\/.*/, "");
for (const [archive, home] of [["stdlib.zip", stdlib], ["packages.zip", packages]]) {
  FS.writeFile("/source.zip", Deno.readFileSync(archive));
  bytecode.compiled("/source.zip", "/target.zip", home);
  Deno.writeFileSync(archive, FS.readFile("/target.zip"));
}
