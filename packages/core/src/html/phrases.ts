/** Each argument is one language, or one family of phrases. */
const joinAlternatives = (phrases: string[]) => `(?:${phrases.join("|")})`;
const createSubstringPattern = (...phrases: string[]) => new RegExp(joinAlternatives(phrases), "i");
const createPrefixPattern = (...phrases: string[]) => new RegExp(`^[\\s¡¿"“]*${joinAlternatives(phrases)}`, "i");
/** Matches a title or heading that consists of one of the phrases, optionally after an interjection such as "Oops!". */
const createTitlePattern = (...phrases: string[]) =>
  new RegExp(
    `^(?:(?:o+ps|whoops|uh.oh|sorry|we're sorry|ups|hoppla|désolé)[\\s,.!…:–—-]*)?¡?${joinAlternatives(phrases)}[\\s.!?…。！]*$`,
    "i",
  );

export const RATE_LIMIT = createTitlePattern(
  "(?:(?:error )?429\\W*)?too many requests|(?:you are being )?rate.limit(?:ed| exceeded)|zu viele anfragen|trop de requêtes",
);

export const LOGIN_TITLE = createTitlePattern(
  "(?:please |member |user |account |customer )?(?:log|sign)[ -]?(?:in|on)(?: required| (?:or|/) (?:sign up|register)| to .{1,40})?",
  "welcome back|authentication required|members only|(?:your )?session (?:has )?expired|(?:401 )?unauthori[sz]ed",
  "anmeld(?:en|ung)(?: erforderlich)?|einloggen|connexion|se connecter|connectez-vous|identifiez-vous|inici(?:ar|a|o de) sesión",
  "entrar|(?:fazer|faça) login|accedi|inloggen|zaloguj się|logowanie|logga in|вход|войти|авторизация|登录|登入|ログイン|로그인",
);

export const LOGIN_TERMS = createSubstringPattern(
  "\\b(?:log|sign)[ -]?(?:in|up)\\b|passwor[dt]|account|anmeld|mot de passe|contraseña|senha|пароль|密码|パスワード",
);

const MISSING = joinAlternatives([
  "(?:(?:page|file|article|post|product|content|document) )?not found|nothing (?:was )?found|no such page",
  "(?:this|that|the) (?:requested )?(?:page|content|article)(?: (?:that )?you(?:'re| are| were)? (?:looking for|requested))? (?:(?:could|can)(?: ?not|n?'t) be found|(?:was|is)(?: not|n't) (?:found|available|here)|does(?: not|n't) exist|no longer exists|is no longer available)",
  "page (?:does(?: not|n't) exist|(?:cannot|can't) be found|unavailable)|(?:we )?(?:could|can)(?: ?not|n?'t) (?:seem to )?find (?:that|this|the) page(?: you.{1,25})?",
  "(?:die )?(?:seite )?(?:wurde )?(?:leider )?nicht gefunden|diese seite (?:existiert|gibt es) (?:leider )?nicht(?: mehr)?",
  "page (?:introuvable|non trouvée)|cette page n'existe (?:pas|plus)|página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden)",
  "nie znaleziono strony|sidan hittades inte|sayfa bulunamadı|страница не найдена|页面(?:不存在|未找到)|找不到(?:页面|網頁)|ページが見つかりません(?:でした)?|페이지를 찾을 수 없습니다",
]);
const CODE_404 = "(?:(?:error|fehler|erreur|errore|erro|ошибка) )?404(?: error)?";
export const NOT_FOUND_TITLE = createTitlePattern(CODE_404, `(?:${CODE_404}[\\s:.,–—-]*)?${MISSING}(?:\\W+404\\W*)?`);

/** Matches the sentence below a heading that is only a joke or an apology. */
export const NOT_FOUND_TEXT = createPrefixPattern(
  `(?:(?:o+ps|sorry|we're sorry|unfortunately|it (?:looks like|seems))[\\s,.!]*(?:but |that )?)?${joinAlternatives([
    "(?:this|that|the) (?:requested )?(?:page|url)(?: (?:that )?you(?:'re| are| were|'ve| have)? (?:looking for|requested|trying to \\w+))? (?:(?:could|can)(?: ?not|n?'t) be found|(?:was|is)(?: not|n't) (?:found|here)|does(?: not|n't) (?:seem to )?exist|no longer exists|(?:might|may) have been (?:re)?moved)",
    "we (?:could|can)(?: ?not|n?'t) (?:seem to )?find (?:(?:that|this|the) page|what you)|nothing was found at this",
    "die (?:angeforderte|gesuchte|gewünschte) seite .{0,30}nicht|la page (?:demandée|que vous \\S+) (?:n'existe|est introuvable)",
    "la página (?:solicitada|que \\S+) no (?:existe|se)|お探しのページは.{0,30}見つかりません|您访问的页面不存在",
  ])}`,
);

export const GATE_TITLE = createTitlePattern(
  "you(?: are|'re) (?:now )?in (?:line|the queue|a queue)|queue-it|waiting room powered by .{1,20}",
  "are you (?:over |at least )?(?:18|19|21)(?: years old| or (?:older|over))?|are you of legal (?:drinking )?age|age verification",
  "(?:(?:this )?(?:content|site|website|page|service) (?:is )?)?(?:not |un)available in your (?:region|country|location)",
);

export const ERROR_TITLE = createTitlePattern(
  "we(?:'ll| will) be (?:right back|back (?:soon|shortly))|maintenance mode|briefly unavailable for scheduled maintenance.{0,30}|wartungsmodus|site en maintenance",
  "something(?: has)? (?:went|gone) wrong|(?:unexpected )?application error|an? (?:unexpected )?error (?:has )?occurred",
  "(?:5\\d\\d\\W*)?(?:internal server error|service (?:temporarily )?unavailable|bad gateway|gateway time.?out)",
  "error establishing a database connection|(?:site |website )?(?:is )?(?:down for|under) maintenance|unhandled runtime error",
  "(?:da ist )?etwas (?:ist )?schief ?gelaufen|ein fehler ist aufgetreten|une erreur (?:est survenue|s'est produite)",
  "algo (?:salió mal|deu errado)|qualcosa è andato storto|что-то пошло не так|出错了|エラーが発生しました",
);

export const ERROR_TEXT = createPrefixPattern(
  "application error: an? (?:client|server)-side exception|minified react error|chunkloaderror|loading chunk \\S+ failed",
  "(?:fatal|parse) error: .{1,200} in /\\S+\\.php|server error in '/\\S*' application|whitelabel error page",
  "there has been a critical error on this website|this page couldn't load|something went wrong[.,!]\\W*(?:please )?(?:try|re)",
);

export const CONSENT_TERMS = createSubstringPattern(
  "cookie|consent|einwillig|zustimm|privacy|personali[sz]|tracking|partner|datenschutz|données|privacidad",
);
export const CONSENT_BUTTON = createTitlePattern(
  "(?:accept|allow|reject)(?: all)?(?: cookies| (?:and|&) continue)?|(?:i )?agree(?: (?:and|&) continue)?|(?:alle[sn]? )?(?:akzeptieren|zustimmen)(?: und weiter)?|einverstanden",
  "(?:tout |j')?accepter?(?: et continuer)?|aceptar(?: todo)?|accetta(?: tutto)?|aceitar(?: tudo)?|(?:alles )?accepteren|akkoord",
);

export const PAYWALL = createSubstringPattern(
  "(?:subscribe|become a (?:member|subscriber)|upgrade(?: to paid)?|create (?:a free|an) account|register|(?:log|sign) ?(?:in|up)|start (?:your|a) free trial)(?: now| today| for free| or [\\w ]{1,12})?,? to (?:(?:continue|keep) reading|(?:read|unlock) (?:the (?:full|rest|whole|entire)|this (?:article|story|post)))",
  "to (?:continue|keep) reading(?: this \\w+)?,? (?:please )?(?:subscribe|log ?in|sign|register|become|you)|(?:continue|keep) reading (?:this \\w+ )?with a .{0,20}(?:subscription|trial)",
  "this (?:post|article|story|content) is (?:only |exclusively )?(?:for|available (?:only )?to|reserved for|exclusive to) (?:our )?(?:paid |paying |premium )?(?:subscribers|members)",
  "(?:reached|used) (?:your|all (?:of )?your|the) .{0,30}(?:free (?:articles?|stories)|article limit)|the rest of this \\w+ is (?:for|available to|only)",
  "weiterlesen mit \\S*(?:\\+|.?plus|.?abo)|(?:abonnieren|abo abschließen|registrieren)(?: sie)?,? (?:um|und) weiter(?:zu)?lesen|artikel ist (?:nur )?für abonnenten|(?:abo|anmelden|registrieren).{0,40}um (?:den (?:ganzen|vollständigen)|diesen) artikel (?:weiter)?zu ?lesen",
  "(?:article|suite|contenu) (?:est )?réservée? (?:aux|à nos) abonnés|il vous reste [\\d,. ]+% de cet article|abonnez-vous pour (?:lire|continuer)",
  "suscríbete para (?:seguir|continuar) leyendo|(?:contenido|artículo) (?:es )?exclusivo para suscriptores|abbonati per (?:continuare|leggere)|assine para continuar",
  "有料会員限定|続きを読むには|订阅后.{0,4}阅读",
);

const NOTICE = createSubstringPattern(
  "(?:enable|turn on|activate|requires?|needs?|without|supports?) (?:\\w+ )?(?:javascript|js\\b)|javascript (?:is |must be |seems to be |appears to be )?(?:required|disabled|needed|enabled|not |turned off|off\\b)",
  "javascript.{0,40}(?:aktivier|activ|habilit|abilit|有効)|자바스크립트.{0,20}(?:활성화|필요)|(?:aktivier|activ|habilit|abilit|включи|启用).{0,40}javascript",
  "browser is (?:not supported|out of date|outdated)|^please (?:update|upgrade) your browser|^skip to ",
  "^(?:[^{}:]{1,15}: ?)?\\{\\{[^{}]*\\}\\}$|^an unhandled error has occurred\\. reload",
  "^please wait,? while (?:we|the|your) |^(?:redirecting you|you (?:are being|will be) redirected)\\b|^if you are not redirected",
  "^(?:loading|please wait|redirecting|initiali[sz]ing|wird geladen|lädt|chargement|cargando|carregando|caricamento|laden|загрузка|加载中|読み込み中)(?:[^.…]{0,40}(?:\\.\\.\\.|…)|[\\s.]*$)",
);

/** Whether the line is a loading indicator or a "JavaScript required" notice. */
export const isNotice = ({ text }: { text: string }) => text.length < 400 && NOTICE.test(text);

/** Whether the line is site-wide footer text. */
export const isSmallPrint = ({ text }: { text: string }) =>
  text.length < 150 && /©|^copyright\b|all rights reserved/i.test(text);
