const secretNames = [
  /^\.env(?:rc)?(?:[._-].*)?$|\.env$|^\.dev\.vars$/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$/,
  /^[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|vault-token|my\.cnf)$/,
  /^(?:.*[._-])?(?:secrets?|credentials)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|xml|properties|txt|csv|conf|cfg)$/,
  /^\.?(?:secrets?|credentials|kubeconfig)$|^(?:client_secret|service[_-]?account).*\.json$/,
];
const secretPlaces = /(?:^|\/)(?:\.ssh\/|\.gnupg\/|\.kube\/config$|\.docker\/config\.json$|etc\/shadow$)/;
/** Files that are committed to show which settings exist. */
const templateNames = /[._-](?:example|sample|template|dist|defaults|schema)(?:\.|$)|^(?:example|sample)\./;
const sourceNames = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|md)$/;

/** Whether a file exists to hold secrets. Takes POSIX and Windows paths, and URIs. */
export function isSecretPath(path: string): boolean {
  const isUri = /^[a-z][\w+.-]+:/i.test(path);
  const plain = (isUri ? decodeAscii(path.replace(/[?#].*/s, "")) : path).replaceAll("\\", "/").toLowerCase();
  if (secretPlaces.test(plain)) return true;
  const name = plain
    .slice(Math.max(plain.lastIndexOf("/"), plain.lastIndexOf(":")) + 1)
    .replace(/(?:~|\.(?:bak|old|orig))$/, "");
  if (templateNames.test(name) || sourceNames.test(name)) return false;
  return secretNames.some((pattern) => pattern.test(name));
}

/** Unlike `decodeURIComponent`, this accepts a stray percent sign. */
function decodeAscii(uri: string): string {
  return uri.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export const redacted = "REDACTED";

// Every pattern starts at a fixed string, and either bounds its repeats or consumes them, so time is linear.
const issuedTokens = new RegExp(
  `(?<![\\w-])(?:${[
    /(?:gh[pousr]_|github_pat_|glpat-|hf_|npm_|dop_v1_|shpat_|whsec_|pypi-|hvs\.|ya29\.|GOCSPX-)[\w-]{20,}/,
    /(?:sk-|[sr]k_(?:live|test)_|xox[abeprs]-|xapp-)[\w-]{16,}/,
    /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
    /AIza[\w-]{35}/,
    /tandem_[\da-f]{64}/,
    /SG\.[\w-]{16,32}\.[\w-]{16,}/,
    /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  ]
    .map((pattern) => pattern.source)
    .join("|")})`,
  "g",
);
/** A snippet may hold only the start of a key. */
const privateKey = /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)((?:[^-]|-(?!----))*)/g;
/** Or only its middle or end, which is recognised by its full lines of base64. */
const keyLines = /^(?:[ \t]{0,16}[A-Za-z\d+/]{64,76}\n){2,}(?:[ \t]{0,16}[A-Za-z\d+/=]{1,76}$)?/gm;
const urlPassword = /(:\/\/[^\s:/@"']{0,100}:)([^\s/@"']{1,200})(?=@)/g;
const webhook = /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g;
const authorization = /\b((?:Bearer|Basic) )([\w.~+/=-]{16,})/g;
const assignment =
  /((?:passw(?:or)?d|passphrase|secret|token|(?:api|access|account|private|secret|signing|encryption)[_-]?key)(?:_?(?:base|value))?["'\]]{0,2}(?:: ?\w{1,10})?[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})(?:(["'`])([^\s"'`]{6,})|([\w+/=!@#%^&*~-]{8,})([^\s;]?))/gi;

/** Replaces what looks like a credential, and keeps the code around it. */
export function redactSecrets(text: string): string {
  return redact(
    text,
    () => `\n${redacted}\n`,
    (lines) => redacted + (lines.endsWith("\n") ? "\n" : ""),
  );
}

/** The same, and every line keeps its number. */
export function redactKeepingLines(text: string): string {
  const blank = (secret: string): string => secret.replace(/[^\n]+/g, "").replace(/^\n?/, `$&${redacted}`);
  return redact(text, blank, blank);
}

function redact(
  text: string,
  hideKey: (body: string) => string,
  hideLines: (lines: string) => string,
): string {
  return text
    .replace(privateKey, (whole, begin: string, body: string) =>
      /[A-Za-z\d+/]{20}/.test(body) ? begin + hideKey(body) : whole,
    )
    .replace(keyLines, (lines) => (isMixed(lines) ? hideLines(lines) : lines))
    .replace(issuedTokens, (token) => (/[\dA-Z]/.test(token) ? redacted : token))
    .replace(webhook, `$1${redacted}`)
    .replace(urlPassword, (whole, start: string, value: string) => (isHole(value) ? whole : start + redacted))
    .replace(authorization, (whole, start: string, value: string) =>
      /\d|=$/.test(value) || isMixed(value) ? start + redacted : whole,
    )
    .replace(
      assignment,
      (whole, start: string, quote?: string, quoted?: string, bare?: string, next?: string) =>
        // With more after it, as in `name.field` or `call(`, an unquoted value is code.
        !next && isCredential(start, quoted, bare) ? start + (quote ?? "") + redacted : whole,
    );
}

/** A place where a template or a shell puts the real value. */
const isHole = (value: string): boolean => /^[<{]|^\$[A-Z_a-z{(]|^%[s(]|\$\{|\{\w*\}/.test(value);

const isMixed = (value: string): boolean => /[a-z]/.test(value) && (value.match(/[A-Z]/g)?.length ?? 0) > 4;

function isCredential(start: string, quoted = "", bare = ""): boolean {
  const value = quoted || bare;
  if (isHole(value) || /^https?:|^\.{0,2}\/[\w.]+\//.test(value)) return false;
  // Names have digits at the end, if at all, as in `sha256`. Generated values have them throughout.
  const generated = /\d[A-Za-z]+\d|\d[A-Za-z]+[A-Z]/.test(value) || (value.length >= 32 && /\d/.test(value));
  if (generated) return true;
  if (/^token/i.test(start)) return quoted !== "" && value.length >= 16 && /\d/.test(value);
  // Unquoted, it may be a variable, unless it is written as in an environment file.
  if (bare) return /^[A-Z_]+=$/.test(start) || (/\d/.test(bare) && !/^[A-Z_]\w*$|[a-z][A-Z_]/.test(bare));
  return !/passw|secret|key/i.test(value) || /\d/.test(value);
}
