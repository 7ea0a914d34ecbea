import { TandemError } from "#proto/errors";

const causes: [complaint: RegExp, cause: string, isPassing?: true][] = [
  [/No space left|quota exceeded/, "The server's disk is full."],
  [
    /could not read (?:Username|Password)|Authentication failed|error: 40[13]/,
    "The git server wants credentials, or refused those it was given.",
  ],
  [
    /error: 3\d\d/,
    "The git server answered with a redirect, which is not followed. Give the final URL, which often ends in .git.",
  ],
  [/repository '.*' not found|error: 404/, "The git server has no repository at this URL, or hides it."],
  [/certificate|SSL|TLS/i, "The git server's TLS certificate is not trusted, or the handshake failed."],
  [/too slow|timed out/i, "The git server stopped answering.", true],
  [/Failed to connect|Couldn't connect|Connection refused/i, "The git server cannot be reached.", true],
  [/couldn't find remote ref/, "The branch was deleted during the fetch."],
  [/dumb http|not valid: |not support shallow/, "The URL does not serve git's smart HTTP protocol."],
];

/**
 * Git's own words are never passed on: they quote the remote, which may echo a credential in any form. The code is
 * `peer-unavailable` when another try in a moment may succeed.
 */
export function explainComplaint(complaint: string): TandemError {
  const status = /returned error: (\d{3})/.exec(complaint)?.[1];
  const [, cause, isPassing] = causes.find(([pattern]) => pattern.test(complaint)) ?? [
    undefined,
    status ? `The git server answered ${status}.` : "The fetch broke off, or its data is damaged.",
    !status || /^(?:5..|408|429)$/.test(status),
  ];
  return new TandemError(isPassing ? "peer-unavailable" : "file-unreadable", cause);
}
