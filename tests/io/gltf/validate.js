// Prints each error and warning that Khronos's validator finds in the named files, and exits 1 if there is any.
const fs = require("node:fs");
const validator = require("gltf-validator");

const WARNING = 1;

async function main() {
  for (const path of process.argv.slice(2)) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
    for (const issue of report.issues.messages.filter((message) => message.severity <= WARNING)) {
      console.log(`${path}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
}

main();
