package html

// Phrases are in lower case, with a space for any punctuation, and separated by "|".

const fillerWords = " error oops whoops ooops sorry uh oh ouch hmm http the this that a an we re are it looks like but has was is" +
	" page file document article product post content resource url requested please try again later here unexpected" +
	" fehler seite die diese leider ups hoppla erreur la le cette désolé oups página pagina lo sentimos esta erro a desculpe" +
	" errore spiacenti fout de deze błąd strona ошибка страница извините hata sayfa fel sidan エラー 错误 錯誤 抱歉 오류 "

const notFoundLabels = "not found|error 404|404 error|oops 404|fehler 404|erreur 404|erro 404|errore 404|ошибка 404|" +
	"nothing found|no such page|does not exist|doesn t exist|no longer exists|" +
	"cannot be found|can t be found|could not be found|couldn t be found|page unavailable|" +
	"nicht gefunden|introuvable|non trouvée|no encontrada|no encontrado|não encontrada|não encontrado|non trovata|" +
	"niet gevonden|nie znaleziono|nie znaleziono strony|nie została znaleziona|не найдена|не найдено|сторінку не знайдено|" +
	"bulunamadı|hittades inte|stránka nenalezena|halaman tidak ditemukan|không tìm thấy trang|الصفحة غير موجودة|" +
	"页面未找到|找不到页面|页面不存在|找不到網頁|頁面不存在"

const notFoundSentences = "page you are looking for could not|page you are looking for cannot|" +
	"page you are looking for does|page you are looking for doesn|page you are looking for has|" +
	"page you are looking for might|page you are looking for was|page you are looking for is not|" +
	"page you re looking for can|page you re looking for does|page you re looking for doesn|page you re looking for has|" +
	"page you were looking for doesn|page you were looking for could|page you requested could not|" +
	"page you requested was not|page you requested does not|page you requested cannot|" +
	"requested page could not be found|was not found on this server|t find that page|not find that page|" +
	"we can t find the page|we couldn t find the page|we could not find the page|we cannot find the page|" +
	"seite wurde nicht gefunden|seite konnte nicht gefunden|seite konnte leider nicht gefunden|seite existiert nicht|" +
	"page n existe pas|page demandée n existe|page demandée est introuvable|que vous cherchez n existe|que vous recherchez n existe|" +
	"página no existe|que buscas no existe|que busca no existe|página não existe|que você procura não existe|" +
	"pagina non esiste|che stai cercando non esiste|pagina bestaat niet|strona nie istnieje|" +
	"страница не существует|страницы не существует|запрашиваемая страница не найдена|" +
	"ページが見つかりません|ページは見つかりません|访问的页面不存在|페이지를 찾을 수 없습니다"

const errorLabels = "internal server error|server error|service unavailable|service temporarily unavailable|" +
	"temporarily unavailable|bad gateway|gateway timeout|gateway time out|something went wrong|error occurred|" +
	"error has occurred|database error|application error|down for maintenance|site under maintenance|" +
	"interner serverfehler|ein fehler ist aufgetreten|es ist ein fehler aufgetreten|erreur interne du serveur|" +
	"une erreur est survenue|une erreur s est produite|service indisponible|error interno del servidor|" +
	"ha ocurrido un error|se ha producido un error|servicio no disponible|erro interno do servidor|ocorreu um erro|" +
	"errore interno del server|er is iets misgegaan|wystąpił błąd|" +
	"внутренняя ошибка сервера|произошла ошибка|что то пошло не так|服务器内部错误|服务器错误|サーバーエラー|エラーが発生しました"

const errorSentences = "error establishing a database connection|server encountered an internal error|" +
	"server is temporarily unable to service|unavailable for scheduled maintenance|something went wrong on our"

const challengeLabels = "just a moment|attention required|access denied|403 forbidden|too many requests|" +
	"are you a robot|are you human|are you a human|robot check|human verification|bot verification|" +
	"pardon our interruption|you have been blocked|zugriff verweigert|accès refusé|acceso denegado|acesso negado|" +
	"доступ запрещен|вы не робот|人机验证"

const challengeSentences = "checking your browser|checking if the site connection is secure|verify you are human|" +
	"verifying you are human|verify you are a human|verify that you are human|verify that you are a human|" +
	"confirm you are human|prove you are human|you are not a robot|you re not a robot|you are not a bot|you re not a bot|" +
	"enable javascript and cookies to continue|complete the security check|unusual traffic from your|" +
	"dass sie ein mensch sind|dass sie kein roboter sind|que vous êtes un humain|que vous n êtes pas un robot|" +
	"que no eres un robot|que eres humano|que você é humano|что вы не робот|ロボットではないことを|确认您是真人"

const explanationPhrases = "status code|response code|indicates|means|is returned|is thrown|is raised|occurs when|" +
	"is sent|returned when|how to|rfc|statuscode|bedeutet|signifie|indique|significa|indica|означает|ステータスコード|状态码"

// statusPagePhrases name, in a title or headline, a page that reports on other services.
const statusPagePhrases = "status|incident|incidents|uptime|outage|outages|health|systemstatus|störung|störungen|statut|" +
	"état des services|estado|stato|статус|稼働状況|障害情報|服务状态"

const incidentPhrases = "operational|investigating|identified|resolved|degraded|partial outage|major outage|uptime|affected"

const pleaPhrases = "enable|enabled|disabled|require|requires|required|need|needs|turn on|aktivieren|aktiviert|" +
	"activer|activez|activa|activar|habilita|ative|abilita|включите|有効|启用"

const loadingPhrases = "loading|please wait|wird geladen|lädt|laden|chargement|cargando|carregando|caricamento|" +
	"загрузка|読み込み中|加载中|로딩"
