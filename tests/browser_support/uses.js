// Prints, as JSON, MDN's compatibility data and what the given scripts use of the browser.
// TypeScript's checker says whose member each name is, wherever it can infer that.

import ts from "npm:typescript@5.9.3";
import data from "npm:@mdn/browser-compat-data@8.1.9" with { type: "json" };

const options = { allowJs: true, target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.ESNext };
const program = ts.createProgram(Deno.args, { ...options, types: [] });
const checker = program.getTypeChecker();
const isOwn = (declaration) => !declaration.getSourceFile().isDeclarationFile;
const uses = [];

function describe(node) {
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) {
    return { kind: "text", name: node.text };
  }
  if (ts.isRegularExpressionLiteral(node)) return { kind: "pattern", name: node.text };
  if (ts.isImportAttributes(node)) return { kind: "syntax", name: "import_attributes" };
  if (ts.isVariableDeclarationList(node) && node.flags & ts.NodeFlags.Using) {
    return { kind: "syntax", name: "using" };
  }
  if (!ts.isIdentifier(node)) return null;
  const { parent, text: name } = node;
  const isKey = ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent);
  if (isKey && parent.name === node) return { kind: "key", name };
  const declarations = checker.getSymbolAtLocation(node)?.declarations ?? [];
  if (declarations.some(isOwn)) return null;
  if (!ts.isPropertyAccessExpression(parent) || parent.name !== node) {
    return { kind: "global", name };
  }
  const owner = declarations[0]?.parent.name?.text ?? "";
  const count = ts.isCallExpression(parent.parent) ? parent.parent.arguments.length : 0;
  return { kind: "member", name, owner, receiver: parent.expression.getText(), count };
}

for (const file of Deno.args) {
  const source = program.getSourceFile(file);
  (function visit(node) {
    const use = describe(node);
    const line = source.getLineAndCharacterOfPosition(node.getStart(source)).line + 1;
    if (use) uses.push({ file, line, ...use });
    ts.forEachChild(node, visit);
  })(source);
}

const { api, css, html, javascript, mathml } = data;
console.log(JSON.stringify({ uses, data: { api, css, html, javascript, mathml } }));
