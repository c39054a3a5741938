/**
 * The terms that express each concept, separated by `|` and grouped by language family. A term matches at the start of
 * a word, so it may be a stem; a final `.` makes it match whole words only. Case, diacritics and punctuation are
 * ignored. No term rejects a page by itself: the model weighs concepts together with the page's structure.
 */
export const LEXICON = {
  /** Access is blocked or denied. */
  blocked: [
    "blocked|block page|blockpage|blocking|denied|restricted|forbidden|prohibited|not permitted|isn't permitted|isn't allowed|not allowed|banned|barred|blacklist|not accessible|inaccessible|cannot be accessed|unable to access|filtered|access disabled|been disabled|seized|rejected|refuse|taken down|have permission|stop page|stoppage|violat|ceased|censor|stop.|not authorized|not authorised|has been closed|shut down|prevent access|disable access|against the policy|against our policy|not available in|not available through|not available on|unavailable in|access has been limited|black list|blocklist|paused internet|stopped the connection",
    "bloquead|bloqueo|bloqueio|denegad|restringid|prohibid|negado|restrito|proibid|interdit|bloque.|bloquee|blocage|acces refuse|bloccat|negato|inibit|oscurat|sequestr|non consentit|blocat|interzis|restrictionat|non raggiungibile|più raggiungibile|n'est plus possible|n'est plus accessible|no es posible acceder",
    "gesperrt|sperre|sperrung|verweigert|zugang nicht möglich|zugriff nicht möglich|blockiert|geblokkeerd|blokkade|geweigerd|blokeret|blokere|blokering|spærre|blokkert|sperret|blockera|spärra|nekad|estetty|estänyt|stoppet|stopp.|forbud|förbjud|verboden|estetään",
    "zablokow|blokad|zabronion|odmowa dostępu|blokov|odopret|zamietnut|zavrnj|uždraust|tiltva|megtagadva|odbijen|zabranjen|keelatud|tõkestat|halangan|tidak dibenarkan|geweier|dihalang|zablokov|blokir|blokuo|bloķē|zakázán|odepřen|letilt|blokkol|megtagad|hozzáférhetetlen|engellen|engelli|erişime kapa|yasak|tedbir|diblok|terblok|pemblokiran|dilarang|ditolak|tidak dapat diakses|disekat|bị chặn|bị cấm|bị từ chối|ngăn chặn|nepovolen|apribot|onemogu|piiratud|ierobežot|liegta|tidak boleh diakses|listę ostrzeżeń|rejestru domen",
    "заблок|блокир|блокув|ограничен|запрещ|обмежен|отказан|забранен|заборонен|доступ закрыт|αποκλεισ|απαγορ|חסום|נחסם|נדחת|حجب|محجوب|محظور|حظر|ممنوع|غير مسموح|مسدود|فیلتر|امکان پذیر نمی|अवरुद्ध|ब्लॉक|ปิดกั้น|ระงับ|บล็อก|δεν είναι δυνατή|φραγ|спрян|шектел|бұғат|নিষিদ্ধ|ব্লক|بلاک",
    "屏蔽|封锁|封鎖|拦截|禁止|拒绝访问|被拒绝|被阻止|无法访问|ブロック|遮断|アクセスが拒否|アクセス制限|制限され|차단|접근이 거부|접속이 제한|停止解析|停止访问|限制接取|已阻止|閲覧できません|이용이 제한",
    "withheld|us to block|us to stop|requiring us|requires us to|obliged to block|off limits|block list|blocked site|stop you|can't show you|cannot show you|cannot be displayed|cannot be viewed|not be accessed|can't be accessed|access is not|no access|deny.|denial|content lock|inhabilitad|impedid|vedado|disabilitat|vietat|sottoposto a|nicht abrufbar|kein zugriff|geen toegang|lukket for|hindre adgang|non è permess|adgang nægtet|ingen tilgang|pääsy kiel|pääsy evät|estolist|lokað|brak dostępu|zamedz|nije dozvoljen|bllok|ndaluar|neleidž|durdurul|reddedil|qadağan|məhdudlaş|bloklan|taqiqlan|cheklan|terlarang|dibatasi|ditutup|tersaring|không thể truy cập|hinarang|imezuiwa",
    "нет доступа|преустанов|забаронен|чектел|хориг|արգել|დაბლოკ|შეზღუდ|აკრძალ|הוגבל|غير متاح|تم منع|تم إغلاق|مرفوض|تقييد|مقدور نیست|प्रतिबंधित|ไม่อนุญาต|ไม่สามารถเข้า|ပိတ်ပင်|ត្រូវបានបិទ|ተዘግ|ታግዷ|暂停访问|终止访问|无权|攔阻|拒絕|規制され|表示できません|접속 불가|거부되",
  ],
  /** Who blocks and why: a court, a law, a provider, a filter category. */
  authority: [
    "court|law.|laws.|legislat|legal|illegal|unlawful|regulat|ministry|government|authorit|by order|order of|ruling|statut|criminal|offence|offense|licensed|unlicensed|censor|harmful|inappropriate|objectionable|safe brows|netsweeper|fortiguard|websense|police|decree|injunction|infring|telecom|internet provider|service provider|isp.|web filter|content filter|filtering|parental|category|usage policy|access policy|management policy|company policy|use policy|organization|organisation|network administrator|system administrator|proxy|firewall|gambling|pornograph|adult content|child abuse|sexual|malware|phishing|surf safely|commission|warrant.|copyright infring|fraud",
    "tribunal|judicia|juzgado|ley.|lei.|loi.|legge|ilegal|illicit|terroris|site officiel|ministeri|ministere|gobierno|governo|autorid|autorit|policia|polizia|operador|provvediment|decret|instanț|jocuri de noroc",
    "gericht|gesetz|urheberrecht|behörde|rechtswidrig|rechter|rechtbank|wetgeving|politi.|politiet|politie|polis|ulovlig|lovgivning|ophavsret|opphavsrett|domstol|byret|retsplej|foged|olaglig|udbyder|leverandør|oikeu|poliisi|laiton|overgrep|övergrepp|pengespill|kansspel|geldspiel|glücksspiel|spillemyndig",
    "ustaw.|ustawy|sąd.|sądu|hazard|zákon|soud|bíróság|törvény|hatóság|mahkeme|kanun|karar|kurumu|peraturan|pemerintah|kementerian|kominfo|undang|internet positif|internet sehat|negatif|pháp luật|cơ quan|nhà mạng|nielegaln|ministr|teism|neteisėt|nelegal|nezakon|zakon|kohtu|seadus|hasartmäng|likum|lēmum|azartspē|szerencsejáték|suruhanjaya",
    "закон|суд.|суда|суду|реестр|роскомнадзор|прокуратур|провайдер|решени|рішенн|указ.|νόμο|αρχή|επιτροπ|בית משפט|قانون|قوانين|أنظمة|وزارة|هيئة|اتصالات|سياسة|مجرمانه|قضایی|न्यायालय|सरकार|กระทรวง|ศาล|กฎหมาย|คำสั่ง|съд|хазарт|παιγνί|δικαστ|заң|আদালত",
    "法律|法规|法院|违法|公安|运营商|裁判所|法令|違法|フィルタリング|법률|불법|유해|심의|경찰|違反|違規|违规|詐騙|诈骗|依法|警察",
    "judgment|pursuant|in accordance with|in compliance with|directive|instructions from|prosecutor|sanction|extremist|acceptable use|help desk|service desk|account holder|en cumplimiento|resolución|fiscalía|determinação|delibera|procura|monopoli|concession|ai sensi|verfügung|rechtlichen gründen|vonnis|op last van|tingrett|kripos|straff|määräy|lošim|nutartim|məhkəmə|qanun|qonun|sayılı|istinaden|başkanlığı|hakimliği|trust positif|nawala|perundang|judi.|quy định|sheria",
    "фз.|перечень|предписани|органов власти|государственн|экстремист|министерств|санкці|դատարան|კანონ|المملكة|النائب العام|مصادیق|جرایم|พระราชบัญญัติ|ညွှန်ကြား|备案|工信部|有关部门|主管機關|관련 법|위원회",
  ],
  /** A reference to the page that the reader requested. An article names another site instead. */
  request: [
    "this site|this website|this web site|this page|this web page|this webpage|this url|this domain|this content|this resource|this address|this server|this request|the site you|website you|web site you|page you|url you|content you|site that you|website that you|page that you|requested|your request|trying to|tried to|attempt|you have been|you are being|you wanted|you want to|you wish to|your browser has|your visit|such information|you were redirected|your ip|your network|your access|access to this|access to the site|access to the page|access to the web|access to the domain",
    "este sitio|esta página|esta web|este dominio|ce domaine|ce nom de domaine|questo dominio|acest domeniu|este site|solicitad|intenta|tentando|pretende aceder|ce site|cette page|demandée|été redirigé|vous essayez|vous tentez|questo sito|questa pagina|presente sito|richiest|cercando di|acest site|această pagină",
    "diese seite|diese webs|diese domain|dit domein|deze domein|denna domän|dette domæne|dieser webs|dieser seite|aufgerufene|angeforderte|gewünschte|deze website|deze site|deze pagina|probeert|doorverwezen|umgeleitet|denne side|dit besøg|adgang til|adgangen til|tilgang til|din nettleser|din webbläsare|selaimesi|denne hjemmeside|forsøg|forsøk|prøve|denna sida|denna webb|försök|sivusto|yritit|nettstedet du|webbplatsen du",
    "ta strona|tej strony|ta domena|tato doména|bu alan adı|domain ini|tên miền này|próbujesz|tato stránka|této strán|požadovan|ez az oldal|ez a webold|a kért|bu site|bu internet|bu web|bu sayfa|çalıştığınız|situs ini|halaman ini|situs yang|laman ini|yang anda|trang web này|trang này|bạn đang|próbę połączenia|próbowano|ovoj stranici|ova stranica|šī vietne|ši svetainė|laman sesawang ini",
    "запрашиваем|запрошенн|данный ресурс|данному|данный сайт|этот сайт|этот домен|цей домен|этому|эта страница|пытаетесь|доступ к сайту|доступ к страниц|доступ к ресурс|доступ ограничен|вами.|цей сайт|цього|ιστότοπ|אתר זה|هذا الموقع|هذه الصفحة|المطلوب|تحاول|این سایت|این صفحه|دسترسی به|यह साइट|यह वेबसाइट|เว็บไซต์นี้|ที่ท่าน|този сайт|επιχειρείτε",
    "该网站|此网站|本网站|该页面|此页面|您访问|您的请求|このサイト|このドメイン|该域名|此域名|이 도메인|このページ|このウェブ|お探し|이 사이트|해당 사이트|접속하려|요청하신|이 페이지|此網|本網域|該網|您造訪",
    "website has been|url has been|you asked for|you are after|you are looking for|you were looking for|you tried|your connection|your system|this connection|esta dirección|este endereço|desea ingresar|indirizzo digitato|il tuo browser|votre navigateur a|diese adresse|von ihnen gewählte|wilt bezoeken|har forsøkt|har försökt|olet yrittänyt|bandote|bu adres|istədiyiniz|anda tuju|kamu tuju|hendak anda|quý khách|данный адрес|этот ресурс|вы хотите|هذا الرابط|هذا المحتوى|فراخوانده|귀하가|接続しようと",
  ],
  /** A site, or access to one. */
  site: [
    "site|website|web site|webpage|web page|url.|access|internet|domain|http|sitio|acceso|acesso|acces.|webseite|zugriff|zugang|toegang|hjemmeside|adgang|nettsted|webbplats|stron|dostęp|přístup|webold|erişim|hozzáfér|prístup|dostop|situs|akses|laman|truy cập|svetain|stranic|stránk|vietn|veebile|sito.|sivust",
    "сайт|доступ|ресурс|страниц|ссылк|πρόσβασ|אתר|موقع|سایت|تارنما|वेबसाइट|เว็บ|เข้าถึง|网站|網站|網頁|网页|访问|サイト|アクセス|사이트|접속|網域|ιστότοπ|ιστοσελ",
  ],
  /** An apology, or what to do about a mistake. */
  apology: [
    "sorry|apolog|regret|unfortunately|oops|dear customer|dear user|dear subscriber|dear visitor|if you believe|if you think|if you feel|in error|a mistake|try again|please contact|contact your|reference id|request id|support id|incident|ray id|inconvenience",
    "lo sentimos|disculp|lamentamos|desculpe|désolé|réessay|spiacent|ne pare rău|leider|entschuldig|erneut|helaas|beklager|tyvärr|valitettavasti|przeprasz|niestety|omlouv|sajnál|üzgünüz|maaf|pelanggan|xin lỗi|rất tiếc",
    "извин|сожалени|уважаем|вибач|на жаль|шановн|λυπούμαστε|מצטערים|عذرا|نأسف|عفوا|عزيزي|متاسف|مشترک گرامی|क्षमा|ขออภัย|抱歉|对不起|申し訳|죄송",
    "valued customer|for assistance|estimado usuario|estimado cliente|prezado cliente|gentile cliente|sehr geehrte|hörmətli|hurmatli|sayın|terhormat|kính gửi|абонент|尊敬的",
  ],
  /** Signing in. */
  login: [
    "log in.|login|logon|log on.|sign in.|signin|sign on.|signon|log into|sign into|logging in|signing in|welcome back|authenticat|session expired|session has expired|members only|unauthorized|unauthorised|choose an account|pick an account|my account|enter your password|member area|members area|your institution|home organisation|home organization|identity provider",
    "iniciar sesión|inicia sesión|inicie sesión|inicio de sesión|acceder|ingresar|entrar.|iniciar sessão|identifique se|acesse sua conta|acessar sua conta|identifíquese|connexion|se connecter|connectez vous|identifiez vous|identification|authentifi|accedi.|entra con|autentica|autentific|conectare",
    "anmeld|einloggen|melden sie sich|inloggen|aanmelden|log ind|logg inn|logga in|kirjaudu|zaloguj|logowanie|přihlá|přihlas|prihlás|bejelentkez|belépés|jelentkezz|giriş|oturum aç|masuk.|đăng nhập|prijav|prisijung|logi sisse|pieslēg|log masuk",
    "вход.|войти|войдите|авториз|увійти|увійдіть|вхід|σύνδεση|είσοδος|התחבר|כניסה|تسجيل الدخول|دخول|ورود|लॉग इन|साइन इन|เข้าสู่ระบบ|登录|登入|登陆|ログイン|サインイン|로그인|вписване|লগইন",
    "identify yourself|select a role|stay signed in|fournisseur d'identité|proveedor de identidad|provedor de identidade|espace client|area riservata|área do cliente|kundenbereich|legitimera|tunnistaudu|личный кабинет|особистий кабінет",
  ],
  /** The other text of a login form. */
  account: [
    "password|username|user name|user id|forgot|remember me|keep me|stay signed|sign up|register|an account|your account|create account|continue with|single sign|sso.|not a member|credentials|enter your details|passkey|user.|pass.|pin.|email address|e mail|stay logged|lost your|reset your|new user|join now",
    "contraseña|usuario|olvid|registr|senha|esquec|mot de passe|identifiant|oublié|un compte|dimentic|parola|passwort|kennwort|benutzername|vergessen|konto|wachtwoord|gebruikersnaam|adgangskode|passord|lösenord|salasana",
    "hasł|heslo|účet|jelszó|fiók|şifre|kullanıcı adı|hesab|kata sandi|akun|mật khẩu|tài khoản|парол|логин|регистрац|реєстрац|забыли|κωδικ|סיסמ|كلمة المرور|حساب|رمز عبور|گذرواژه|पासवर्ड|รหัสผ่าน|密码|密碼|注册|账号|パスワード|会員登録|アカウント|비밀번호|회원가입|아이디",
  ],
  /** The reader must sign in. */
  loginDemand: [
    "must be logged|must be signed|must log|must sign|need to log|need to sign|need to be logged|have to log|in to continue|in to view|in to see|in to access|in to read|in to carry|login to view|login to continue|login required|in required|authentication required|please log|please sign|password protected|only available to registered|only visible to|not logged in|registered users only|join to view|choose an account|pick an account|use another account|select your institution|find your institution|select your home organi|to log in.|site is private",
    "sesión para|login para|connectez vous pour|devez être connecté|devez vous connecter|accedi per|devi effettuare|sich an um|müssen angemeldet|musst angemeldet|anmeldung erforderlich|log in om|moet ingelogd|zaloguj się aby|musisz się zalog|musíte se přihlásit|se prosím přihlaste|bejelentkezés szükséges|için giriş|için oturum|masuk untuk|đăng nhập để",
    "войдите чтобы|необходимо авториз|необходимо войти|увійдіть щоб|يجب تسجيل الدخول|يرجى تسجيل الدخول|وارد شوید|请登录|请先登录|登录后|ログインが必要|ログインしてください|로그인이 필요|로그인 후|扫码登录|扫一扫登录|二维码登录|掃碼登入|чтобы войти",
  ],
  /** A one-time code or another second factor. */
  code: [
    "verification code|security code|one time|onetime|passcode|otp.|totp|2fa|mfa.|two factor|2 factor|two step|2 step|multi factor|multifactor|second factor|authenticat|digit code|digits|enter the code|enter code|how to verify|enter your code|access code|login code|confirmation code|recovery code|backup code|sms code|security key|your identity|it's you|it is you|approve|push notification|yubikey|token code|magic link|security question|challenge question|secret question|recognize this device|recognise this device|authenticator|select a device|choose a device|trusted device|trust this|remember this device|remember this browser|verification method|verify it|verify your account|verify your email|verify your phone|get verified|code we|receive your code|code sent|code that we|sent a code|sent you a code|check your phone|check your inbox|enter pin|enter your pin|duo push|securid|confirm your number",
    "código de verif|código de seg|código de acce|código de conf|el código|o código|le code|il codice|dígitos|dos pasos|duas etapas|dois fatores|code de vérif|code de sécu|code à|deux étapes|deux facteurs|codice di verif|codice di sic|due fattori|due passaggi|cifre|cod de verif|codul de",
    "bestätigungscode|sicherheitscode|verifizierungscode|einmal code|einmalpass|einmalcode|zwei faktor|stelligen|verificatiecode|tweestaps|cijferige|engangskode|engångskod|verifieringskod|bekræftelseskode|vahvistuskoodi",
    "kod weryfik|kod sms|cyfrowy kod|dwuetap|jednorazow|ověřovací|dvoufáz|ellenőrző kód|kétlépcs|doğrulama kod|iki adım|haneli|kode verifikasi|dua langkah|mã xác|hai bước",
    "код подтвержд|код из|одноразов|двухфактор|введите код|код підтвердж|двофактор|введіть код|κωδικό επαλ|קוד אימות|חד פעמי|رمز التحقق|کد تایید|کد تأیید|یکبار مصرف|सत्यापन कोड|ओटीपी|รหัสยืนยัน|验证码|驗證碼|两步验证|認証コード|確認コード|ワンタイム|段階認証|인증번호|인증 코드|2단계",
    "texted|tap yes|push sent|a push|tokencode|hardware token|sent a notification|your passkey|コードを入力|输入代码|코드를 입력|أدخل الرمز|nhập mã|masukkan kode|wpisz kod|zadejte kód|code eingeben|voer de code",
  ],
  /** How the code reaches the reader. */
  codeDelivery: [
    "we sent|we have sent|we've sent|sent to|sent you|resend|new code|send again|didn't receive|did not receive|check your|your phone|device|text message|sms.|another way|another method|expires|waiting for",
    "enviado|enviamos|reenviar|envoyé|renvoyer|inviato|invia di nuovo|trimis|gesendet|geschickt|erneut senden|gestuurd|verzonden|sendt|skickat|wysła|wyślij|poslali|odesl|küld|gönder|dikirim|kirim ulang|đã gửi|gửi lại",
    "отправ|надісл|أرسلنا|إرسال|ارسال|ส่งรหัส|שלחנו|נשלח|已发送|重新发送|送信|再送|전송|발송",
  ],
  /** Bots, and checks for them. */
  bot: [
    "captcha|recaptcha|hcaptcha|robot|bot.|bots.|security service|online attacks|under attack|human.|real person|automated|unusual traffic|unusual activity|suspicious|ddos|security check|browser check|checking your browser|just a moment|one moment|one more step|attention required|our interruption|verification required|security verification|connection is secure|too many requests|scraper|crawlers|spammers|anti spam|proof of work|press hold|press and hold|complete the puzzle|slide to|characters you see|client challenge|security checkpoint|request is being verified",
    "humano|humain|umano|tráfico inusual|actividad inusual|activité inhabituelle|trafic inhabituel|atividade incomum|attività insolita|ungewöhnliche aktivität|automatizad|automatisé|un momento|um momento|un instant|vérification de votre navigateur|vérifions votre navigateur|ein mensch|sicherheitsprüfung|sicherheitsüberprüfung|einen moment|automatisiert|een mens|even geduld|menneske|människa|ihminen|verificando seu navegador|comprobando su navegador|comprobando tu navegador|verifica del browser|browser wird überprüft|browser wird geprüft",
    "człowiek|člověk|text z obrázku|ember vagy|insan olduğ|güvenlik kontrol|manusia|con người|người máy|робот|бот.|вы человек|капч|проверка браузера|один момент|ви людина|ρομπότ|רובוט|روبوت|إنسان|ربات|रोबोट|หุ่นยนต์|มนุษย์|kiểm tra trình duyệt|tarayıcınız kontrol|memeriksa browser|sprawdzamy twoją przeglądark|sprawdzanie przeglądark|kontrola prohlížeče|проверяем ваш браузер|перевірка браузера",
    "人机|真人|机器人|安全验证|访问验证|请稍候|异常流量|滑块|ロボット|人間であること|しばらくお待ち|로봇|사람인지|보안 확인|잠시만|检查您的浏览器|ブラウザを確認|브라우저를 확인",
  ],
  /** A request that the reader prove to be human, as opposed to a text on the subject. */
  humanCheck: [
    "you are human|you're human|you are a human|you're a human|you human|not a robot|not a bot|you a robot|you a bot|you were a bot|real person|checking your browser|verifying your browser|from your network|from your computer|characters you see",
    "eres humano|eres un humano|eres un robot|soy un robot|é humano|é um robô|êtes humain|êtes un humain|pas un robot|sei umano|essere un robot|sei un robot|ein mensch|kein roboter|kein bot|mens bent|geen robot|en robot",
    "jesteś człowiek|jesteś robot|nejste robot|jste člověk|nem robot|insan olduğ|robot olmadığ|anda manusia|bukan robot|là con người|phải là người máy|не робот|вы человек|ви людина|لست روبوت|ربات نیست|是真人|不是机器人|人机验证|ロボットではな|人間であること|로봇이 아|사람인지",
  ],
  /** The site itself turns this client away, as opposed to a third party that blocks the site. */
  serverDenial: [
    "permission to access|403|on this server|url was rejected|request rejected|support id|reference.|ray id|incident id|you have been blocked|you've been blocked|you are blocked|your ip|site owner|owner of|security service|network security|access denied|zugriff verweigert|accès refusé|acceso denegado|acesso negado|accesso negato",
  ],
  /** The steps of a check. */
  verify: [
    "verif|checking|confirm|prove|make sure|making sure|your browser|this browser|few seconds|please wait|redirected|enable javascript|enable cookies|puzzle|the box|challenge|to continue|slider",
    "comprob|navegador|navigateur|conferm|bestätig|prüf|controleer|bevestig|bekræft|bekreft|bekräft|vahvista|potwierd|sprawdz|ověř|potvr|ellenőr|igazol|doğrula|xác minh|xác nhận|aguarde|attendere|patienter|bitte warten|kiểm tra|vui lòng đợi|vui lòng chờ|trình duyệt|bekleyin|tarayıcı|mohon tunggu|przeglądark|prohlížeč",
    "провер|подтверд|браузер|перевір|підтверд|επαλήθευ|אימות|تحقق|تایید|تأیید|सत्यापित|ยืนยัน|验证|驗證|確認|확인|подождите|浏览器|ブラウザ|브라우저",
  ],
  /** A server or hosting account has no site yet. */
  serverDefault: [
    "it works|default page|default web|default site|default index|default home|default server|welcome page|test page for|server test page|used to test|testing 123|placeholder page|is a placeholder|successfully installed|been installed|installed successfully|up and running|is working|server is ready|site is ready|hosting is ready|account is ready|if you see this|if you can read this|if you can see this|if you're seeing this|if you are seeing this|you are seeing this page|replace this|welcome to nginx|welcome to openresty|iis windows|internet information services|congratulations|no site|no website|not been configured|not yet configured|not configured|not set up|not been set up|not in use|future home|your new website|your new site|your new app|server is now running|functioning normally|has been set up|ready to use|installation successful|upload your|successfully created|been created|waiting for your content|no content has been|nothing here yet|been deployed|deploy your|install worked|setup complete|you're seeing this because|successfully set|finish setting up|hosting is active|default backend",
    "página por defecto|página predeterminada|página de prueba|página padrão|página de teste|page par défaut|page de test|pagina predefinita|pagina di default|standardseite|testseite|hier entsteht|standaardpagina|strona domyślna|domyślna strona|výchozí stránka|alapértelmezett oldal|varsayılan sayfa|halaman default|halaman bawaan|trang mặc định|hosting je aktivní|webhosting je|nahrajte|žádný obsah|wgraj pliki|hosting hesab|dosyalarınızı|hospedagem está ativ|seus arquivos|sube tus archivos|suba sus archivos|spazio web è attivo|carica i file|nog geen website|upload je|keine inhalte hinterlegt|freigeschaltet|bien été créé|unggah file",
    "страница по умолчанию|заглушка|тестовая страница|сайт успешно создан|сторінка за замовч|الصفحة الافتراضية|صفحه پیش فرض|默认页|测试页|站点创建成功|没有找到站点|初期ページ|デフォルトページ|テストページ|기본 페이지|загрузите файлы|только что создан|初期設定ページ|アップロードして|アップロードすると|默认站点|預設網頁|호스팅 신청",
    "instance is running|server is running|welcome to your website|proper operation|document root|installation was successful|installation war erfolgreich|instalación funcion|instalação funcion|installation a réussi|installazione completata|installato correttamente|установка прошла|установлен и работает|安装成功|安裝成功|インストールは成功|설치되었습니다|oletussivu|pagina di cortesia|public html",
  ],
  /** Web servers and their administration. */
  hosting: [
    "web server|webserver|http server|nginx|apache|httpd|lighttpd|tomcat|caddy|iis.|litespeed|openresty|jetty|servlet|wildfly|jboss|glassfish|xampp|plesk|cpanel|vesta|hestia|cyberpanel|ispconfig|virtualmin|webapps|directadmin|hosting|hosted|virtual host|document root|documentroot|index html|var www|public html|htdocs|ftp.|control panel|test page|placeholder|webmaster|administrator|configuration|dns.",
    "servidor|serveur|hébergement|alojamiento|hospedagem|serwer|server|tárhely|sunucu|máy chủ|хостинг|сервер|خادم|استضافة|سرور|هاست|服务器|主机|サーバ|서버|호스팅",
  ],
  /** A greeting, or news of a success. */
  welcome: [
    "welcome|congratulat|success|thank you for using|powered by|get started|getting started|bienven|enhorabuena|felicidades|félicitation|parabéns|bem vind|benvenut|congratulazioni|willkommen|glückwunsch|erfolgreich|welkom|gefeliciteerd|velkommen|välkommen|tervetuloa|gratul|witamy|vítejte|hoş geldiniz|tebrik|selamat|chúc mừng|chào mừng",
    "добро пожаловать|поздравля|успешно|вітаємо|συγχαρητήρια|تهانينا|مرحبا|تبریک|خوش آمد|恭喜|欢迎|成功|ようこそ|おめでとう|환영|축하",
  ],
  /** For sale, reserved or expired. */
  parked: [
    "for sale|parked|parking|buy this domain|domain is available|domain may be|domain has expired|domain expired|name has expired|been registered|is registered|recently registered|is reserved|been reserved|make an offer|related searches|isn't connected to|not connected to a|sponsored listings",
    "en venta|a la venta|à venda|à vendre|en vente|in vendita|de vânzare|aparcado|parqué|été enregistré|parcheggiat|estacionado|registrado|réservé|registrato|zum verkauf|zu verkaufen|domain kaufen|geparkt|reserviert|registriert|te koop|gereserveerd|geregistreerd|til salg|till salu|parkerad|myytävänä",
    "na sprzedaż|zaparkow|na prodej|eladó|satılık|dijual|rao bán|được bán|прода|припаркован|срок регистрации|зарегистрирован|πωλείται|למכירה|للبيع|فروش|बिक्री|ขาย|出售|转让|已过期|販売中|取得されています|已被注册|売り出|판매",
  ],
  /** A domain name. */
  domain: [
    "domain|dominio|domaine|domein|domen|domæne|domän.|domänen|domännamn|verkkotunnus|alan adı|tên miền|домен|דומיין|نطاق|دامنه|डोमेन|โดเมน|域名|網域|ドメイン|도메인",
  ],
  /** Not launched yet, or suspended. */
  comingSoon: [
    "coming soon|under construction|launching soon|opening soon|check back|stay tuned|being built|under development|account suspended|been suspended|is suspended|website expired|site expired|site is not published|nothing here yet|store is unavailable|currently unavailable|finishing touches|when we launch|launches soon|working on our new|working on our site|working on our website|come back soon|not quite ready",
    "próximamente|en construcción|muy pronto|em breve|em construção|suspendid|suspens|en construction|bientôt|in costruzione|prossimamente|in allestimento|în construcție|în curând|im aufbau|demnächst|in kürze|hier entsteht|binnenkort|in aanbouw|under opbygning|kommer snart|tulossa pian|trabajando en nuestro sitio|vuelve pronto|bald wieder vorbei|an unserer neuen web",
    "w budowie|wkrótce|ve výstavbě|připravujeme|hamarosan|fejlesztés alatt|yapım aşamasında|çok yakında|segera hadir|dalam pengembangan|dalam pembangunan|sắp ra mắt|đang xây dựng|đang được xây",
    "в разработке|скоро открытие|приостановлен|у розробці|незабаром|υπό κατασκευή|בבנייה|قيد الإنشاء|تحت الإنشاء|قريبا|در دست ساخت|به زودی|जल्द आ|กำลังปรับปรุง|建设中|即将上线|敬请期待|準備中|工事中|近日公開|준비 중|준비중|기간이 만료|공사 중",
  ],
  /** Cookies and personal data. */
  consent: [
    "cookie|consent|your privacy|your data|personal data|our partners|tracking|personalis|personaliz|before you continue",
    "consentim|privacidad|vie privée|données|partenaires|consenso|einwillig|zustimm|privatsphäre|ihre daten|werbung|bevor sie|toestemming|samtyk|samtyck|eväste|ciastecz|prywatnoś|soukromí|süti|çerez|kuki|quyền riêng tư",
    "куки|согласи|згод|עוגיות|تعريف الارتباط|کوکی|कुकी|คุกกี้|隐私|クッキー|쿠키",
  ],
  /** The buttons of a consent prompt. */
  accept: [
    "accept|agree|i agree|allow all|reject|decline|manage options|acept|rechaz|aceit|rejeit|refuser|accett|rifiut|akzeptier|zustimmen|ablehnen|einverstanden|akkoord|weiger|godkänn|godta|hyväksy|akceptuj|zgadzam|přijm|souhlasím|elfogad|kabul|terima|setuju|chấp nhận|đồng ý",
    "принять|принима|согласен|прийняти|αποδοχή|אישור|قبول|أوافق|پذیرش|स्वीकार|ยอมรับ|接受|同意|동의|수락",
  ],
  /** The page does not exist. */
  notFound: [
    "404|not found|be found|doesn't exist|does not exist|no longer exists|no longer available|can't find|cannot find|couldn't find|could not find|no such page",
    "no encontrada|no existe|não encontrada|não existe|introuvable|n'existe|non trovata|non esiste|nu a fost găsit|nicht gefunden|existiert nicht|niet gevonden|bestaat niet|ikke fundet|ikke funnet|hittades inte|ei löytynyt|nie znaleziono|nie istnieje|nenalezena|neexistuje|nem található|bulunamadı|tidak ditemukan|không tìm thấy|không tồn tại",
    "не найден|не существует|не знайден|δεν βρέθηκε|לא נמצא|غير موجود|یافت نشد|پیدا نشد|नहीं मिला|ไม่พบ|不存在|未找到|找不到|見つかりません|찾을 수 없",
  ],
  /** An error or maintenance. */
  error: [
    "error|went wrong|maintenance|unavailable|not available|bad gateway|timed out|could not be satisfied|could not be retrieved|technical difficulties|be back|be right back|overloaded|is down",
    "mantenimiento|no disponible|erro.|manutenção|indisponí|erreur|indisponible|errore|non disponibile|manutenzione|eroare|mentenanță|fehler|wartung|nicht erreichbar|nicht verfügbar|onderhoud|fout.|fejl|underhåll|błąd|przerwa techniczna|niedostępn|chyba|údržb|hiba|karbantart|hata.|bakım|kesalahan|pemeliharaan|lỗi|bảo trì",
    "ошибк|технические работы|недоступ|помилк|грешка|napaka|технічні роботи|σφάλμα|שגיאה|خطأ|صيانة|خطا|त्रुटि|ข้อผิดพลาด|错误|维护|エラー|メンテナンス|오류|점검",
  ],
  /** A condition on region, age or position in a queue. */
  gate: [
    "your country|your region|your location|your area|only works in the|only available in the|european economic|you over|you at least|you 18|you 21|18 years|21 years|drinking age|you a healthcare professional|you a professional investor|your age|age verification|in line|the queue|waiting room|wait time|ad blocker|adblock",
    "tu país|su país|tu región|mayor de edad|seu país|sua região|maior de|votre pays|votre région|18 ans|tuo paese|maggiorenne|ihrem land|ihrer region|18 jahre|warteschlange|jouw land|uw land|18 jaar|twoim kraju|18 lat|vaší zemi|18 let|országában|elmúltál|ülkeniz|18 yaş|negara anda|18 tahun|quốc gia của bạn|18 tuổi",
    "вашей стране|вашем регионе|18 лет|вашій країні|18 років|بلدك|منطقتك|کشور شما|所在地区|所在的国家|18岁|お住まいの地域|18歳|20歳|거주 지역|성인 인증",
  ],
  /** Reported speech, or a discussion. A wall addresses its reader instead. */
  narrative: [
    "said.|says.|told.|ruled.|announced|according to a|yesterday|last week|on monday|on tuesday|on wednesday|on thursday|on friday|on saturday|on sunday|to reply|to comment|to post|a comment|a reply|replies|posted|i was|i think|in this lesson|in this tutorial|in this article",
    "dijo|ayer|disse.|ontem|a déclaré|ha detto|ieri.|sagte|gestern|zei.|gisteren|powiedzia|wczoraj|uvedl|včera|mondta|tegnap|söyledi|kata dia|kemarin|cho biết",
    "сообщил|заявил|вчера|повідомив|وقال|گفت|报道|と述べ|밝혔",
  ],
  /** Readers and sites in the third person, as in an article about walls. */
  thirdPerson: [
    "people|users.|visitors|sites.|websites|they.|their.|providers|isps|humans|captchas|has ordered|ruling",
  ],
  /** The vocabulary of documentation for developers. */
  technical: [
    "component.|props.|handler|snippet|markup|attribute.|css.|parameter|callback|this example|the example|example below|example shows|this pattern|this template|demo below|this element|das folgende beispiel|cet exemple|este ejemplo",
  ],
  /** A headline that discusses a subject, or names a standard page of a site. */
  article: [
    "how to|how do|how we|why.|what is|what are|what to|about.|guide|tutorial|example|sample|how.|privacy notice|demo.|faq.|policy|statement|explained|troubleshoot|fixing|contact.|status.|release|changelog|newsletter|documentation|reference|component|template|terms.|cookie settings|legal notice|disclaimer|imprint|docs.|design system|handbook",
    "cómo|por qué|política|contacto|contato|comment.|pourquoi|politique|informativa|contatti|warum|anleitung|richtlinie|datenschutzerklärung|kontakt|impressum|beleid|hoe.|jak.|polityka|zásady|szabályzat|kapcsolat|nasıl|politika|iletişim|kebijakan|cara.|kontak|chính sách|liên hệ",
    "как.|почему|политик|контакт|політик|كيف|اتصل بنا|تماس با|政策|如何|联系我们|ポリシー|方法|お問い合わせ|방침|방법|문의",
  ],
};

export type Concept = keyof typeof LEXICON;
