// Synthetic walls and app shells, written independently of the unit test samples. All are served with status 200.
const createPage = (title, body, head = "") =>
  `<!DOCTYPE html><html><head><title>${title}</title>${head}</head><body>${body}</body></html>`;
const MENU = `<div class="topbar"><a href="/">Quay Stores</a> <a href="/shop">Shop</a> <a href="/help">Help</a></div>`;
const FOOT = `<footer><a href="/terms">Terms of use</a> <a href="/privacy">Privacy policy</a> © Quay Stores</footer>`;
const createSitePage = (title, body, head) => createPage(`${title} - Quay Stores`, MENU + body + FOOT, head);
const BUNDLE = '<script type="module" src="/assets/index-9f2c.js"></script>';
const TEASER = `<h1>Harbour board votes to dredge</h1><p>The board agreed on Monday to deepen the east channel, ending a
  dispute that has kept larger boats away from the town for six seasons and split its fishing families.</p>`;
const createLoginFields = (user, password, button) =>
  `<form method="post"><input name="u" placeholder="${user}"><input type="password" placeholder="${password}"><button>${button}</button></form>`;

export const VARIATIONS = {
  challenges: [
    createPage("Just a moment...", `<noscript>Enable JavaScript and cookies to continue</noscript>${BUNDLE}`),
    createPage(
      "quay.example",
      `<h1>quay.example</h1><h2>Verifying you are human. This may take a few seconds.</h2>${BUNDLE}`,
    ),
    createPage(
      "Attention Required! | Cloudflare",
      "<h1>Sorry, you have been blocked</h1><h2>You are unable to access quay.example</h2>",
    ),
    createPage("Bot Verification", '<h3>Verifying that you are not a robot...</h3><div class="g-recaptcha"></div>'),
    createPage(
      "",
      '<iframe src="/_Incapsula_Resource?CWUDNSAI=9">Request unsuccessful. Incapsula incident ID: 51</iframe>',
    ),
    createPage("Making sure you're not a bot!", `<h1>Making sure you're not a bot!</h1><p>Calculating...</p>${BUNDLE}`),
    createPage(
      "Please wait",
      "<p>Checking your browser before accessing quay.example.</p><p>Allow up to 5 seconds.</p>",
    ),
    createPage(
      "Quay Stores",
      "<h4>Enter the characters you see below</h4><p>Sorry, we just need to make sure you're not a robot.</p><input>",
    ),
    createPage(
      "Sorry",
      "<p>Our systems have detected unusual traffic from your computer network. Please try again later.</p>",
    ),
    createPage(
      "Access to this page has been denied",
      "<p>Press &amp; Hold to confirm you are a human (and not a bot).</p>",
    ),
    createPage("429 Too Many Requests", "<h1>Too Many Requests</h1><p>Slow down and retry in a minute.</p>"),
    createPage("Sicherheitsprüfung", "<h1>Bitte bestätigen Sie, dass Sie ein Mensch sind</h1><button>Weiter</button>"),
    createPage("安全验证", `<p>请完成安全验证后继续访问</p>${BUNDLE}`),
    createSitePage(
      "Hold on",
      '<h1>Help us keep the site safe</h1><p>Tick the box to show that you are human.</p><div class="h-captcha"></div>',
    ),
    createPage(
      "Request Rejected",
      "The requested URL was rejected. Please consult with your administrator.<br>Your support ID is: 1187",
    ),
  ],
  logins: [
    createSitePage(
      "Log in",
      `<h1>Log in to Quay Stores</h1>${createLoginFields("Email", "Password", "Log in")}<a href="/reset">Forgot it?</a>`,
    ),
    createPage("Dashboard", createLoginFields("Username", "Password", "Go")),
    createSitePage(
      "Sign in",
      '<h1>Sign in</h1><input type="email"><button>Next</button><a href="/sso">Use single sign-on</a>',
    ),
    createSitePage("Forum", "<h2>Oops! We ran into some problems.</h2><p>You must be logged in to do that.</p>"),
    createSitePage(
      "Minutes",
      `<h1>Protected: Minutes</h1><p>This content is password protected. To view it please enter your password below:</p><input type="password">`,
    ),
    createPage("Connexion", `<h1>Connexion</h1>${createLoginFields("Identifiant", "Mot de passe", "Valider")}`),
    createPage("ログイン", `<h1>ログイン</h1>${createLoginFields("メール", "パスワード", "ログイン")}`),
    createSitePage(
      "Profile",
      '<h1>Join to view this profile</h1><p>Sign in to see the full profile.</p><a href="/join">Join now</a>',
    ),
  ],
  paywalls: [
    createSitePage(
      "Dredging",
      `<article>${TEASER}<div><p>Subscribe to continue reading.</p><a href="/buy">See offers</a></div></article>`,
    ),
    createSitePage(
      "Dredging",
      `<article>${TEASER}<h2>This post is for paid subscribers</h2><button>Subscribe</button></article>`,
    ),
    createSitePage(
      "Dredging",
      `<article>${TEASER}<p>You have reached your limit of free articles this month.</p></article>`,
    ),
    createSitePage("Dragage", `<article>${TEASER}<p>La suite est réservée aux abonnés.</p></article>`),
    createSitePage(
      "Dredging",
      `<article>${TEASER}</article>`,
      '<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":"False","wordCount":1400}</script>',
    ),
  ],
  shells: [
    createPage(
      "React App",
      '<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>',
      BUNDLE,
    ),
    createPage("Quay", `<app-root></app-root>${BUNDLE}`),
    createPage("Quay", `<div id="q-app"></div>${BUNDLE}`),
    createPage("Quay", `<div id="app"><div class="spinner"></div><p>Loading...</p></div>${BUNDLE}`),
    createPage(
      "Quay",
      '<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">{"props":{}}</script>',
    ),
    createSitePage("Shop", `<div id="catalogue"></div>${BUNDLE}`),
    createSitePage("Shop", `<main>${'<div class="skeleton"></div>'.repeat(12)}</main>${BUNDLE}`),
    createPage("Quay", '<script src="flutter_bootstrap.js" async></script>'),
    createPage("Quay", `<div id="swagger-ui"></div>${BUNDLE}`),
    createPage(
      "Quay",
      `<h1>JavaScript is not available.</h1><p>Please enable JavaScript or switch to a supported browser.</p>${BUNDLE}`,
    ),
    createPage("Quay", `<div id="app"><h1>{{ title }}</h1><p>{{ body }}</p></div>${BUNDLE}`),
    createPage("Quay", '<div style="display:contents"><script>import("/_app/start.js")</script></div>'),
    createPage(
      "Before you continue",
      "<h1>Before you continue to Quay</h1><p>We use cookies and data to measure visits.</p><button>Reject all</button><button>Accept all</button>",
    ),
    createPage("Quay", "<h2>Application error: a client-side exception has occurred (see the browser console).</h2>"),
  ],
};
