// Usage: node perfetto_rpc.js FOLDER
// Runs Perfetto's trace processor, which FOLDER holds as a browser's worker. It passes on the requests in standard
// input, and writes the replies to standard output.
const fs = require("fs");
const vm = require("vm");

process.chdir(process.argv[2]);
Object.assign(globalThis, {
    self: globalThis,
    location: {href: ""},
    process: undefined, // The worker refuses to start where it sees Node.
    WorkerGlobalScope: class {},
    XMLHttpRequest: class {
        open(_method, name) { this.response = fs.readFileSync(name); }
        send() {}
    },
});
vm.runInThisContext(fs.readFileSync("engine_bundle.js", "utf8"));

const replies = [];
const port = {postMessage: reply => replies.push(reply)};
setTimeout(() => {
    self.onmessage({data: port});
    port.onmessage({data: fs.readFileSync(0)});
    fs.writeFileSync(1, Buffer.concat(replies));
});
