import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "./temp-directory.js";

/** Creates a self-signed certificate for 127.0.0.1 with `openssl`. `certificatePath` suits `NODE_EXTRA_CA_CERTS`. */
export function createCertificate() {
  const directory = createTempDirectory();
  const [keyPath, certificatePath] = [join(directory, "key.pem"), join(directory, "certificate.pem")];
  const command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test";
  const options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", keyPath, "-out", certificatePath];
  execFileSync("openssl", [...command.split(" "), ...options], { stdio: "ignore" });
  const tlsOptions = { key: readFileSync(keyPath, "utf8"), cert: readFileSync(certificatePath, "utf8") };
  return { tlsOptions, certificatePath };
}
