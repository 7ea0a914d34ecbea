/**
 * Every URL is relative, so that a proxy may serve Tandem under any host and path. The editor writes a style
 * sheet of its own, and takes the nonce from the meta element. theme.js blocks, so that no page flashes white.
 */
export const renderPage = (nonce: string): string => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="style-nonce" nonce="${nonce}">
    <title>Tandem</title>
    <link rel="icon" href="icon.svg" type="image/svg+xml">
    <link rel="stylesheet" href="console.css">
    <script src="theme.js"></script>
    <script type="module" src="console.js"></script>
  </head>
  <body>
    <noscript>Tandem's console needs JavaScript.</noscript>
    <div id="console"></div>
  </body>
</html>
`;

export const policyOfPage = (nonce: string): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // No string can become markup or script.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; ");
