package html_test

import (
	"strings"
	"testing"

	"golang.org/x/net/html/charset"
)

func TestCharsets(t *testing.T) {
	const cyrillic, meta = "\xe4\xe0", `<meta charset="windows-1251">`
	for name, c := range map[string]struct{ contentType, body, want string }{
		"BOM before header":      {"text/html; charset=koi8-r", "\xef\xbb\xbfда", "да"},
		"UTF-16 by BOM":          {"text/html", "\xff\xfe<\x00p\x00>\x00\x34\x04\x30\x04", "да"},
		"UTF-16 by header":       {"text/plain; charset=utf-16be", "\x00a\x00b\x00c\x00d", "abcd"},
		"header before meta":     {`text/html;charset="Shift_JIS"`, meta + "\x93\xfa", "日"},
		"unknown header":         {"text/html; charset=none", meta + cyrillic, "да"},
		"http-equiv":             {"text/html", `<META content='text/html; charset=cp1251' HTTP-EQUIV=Content-Type>` + cyrillic, "да"},
		"late meta":              {"text/html", "<!--" + strings.Repeat("-x", 2000) + "-->" + meta + cyrillic, "да"},
		"meta in a script":       {"text/html", "<script>'" + meta + "'</script>да", "да"},
		"meta claims UTF-16":     {"text/html", `<meta charset=utf-16>да`, "да"},
		"meta before XML":        {"text/html", `<?xml version="1.0" encoding="koi8-r"?>` + meta + cyrillic, "да"},
		"XML declaration":        {"application/xhtml+xml", `<?xml version="1.0" encoding='windows-1251'?>` + cyrillic, "да"},
		"late undeclared UTF-8":  {"text/html", strings.Repeat(" ", 5000) + "però", "però"},
		"undeclared and invalid": {"text/html", "per\xf2 \x80", "però €"},
		"one stray byte":         {"text/html", strings.Repeat(" ", 5000) + "dépôt à l’arrêt \xa9", "dépôt à l’arrêt \ufffd"},
		"declared but invalid":   {htmlType, "per\xf2!", "per\ufffd!"},
		"meta in plain text":     {"text/plain", meta + "да", meta + "да"},
	} {
		if got := readWith(t, newFilter(t, nil, nil), []byte(c.body), c.contentType).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUndeclaredCharsetsAreDetected(t *testing.T) {
	const markup = `<link rel="stylesheet" href="/the/style/of/this/site.css"><script>function showTheMenu() { return false }</script><p>`
	for _, c := range []struct{ charset, text string }{
		{"windows-1251", "Первый трамвай выходит из депо в пять часов утра, а последний возвращается после полуночи."},
		{"koi8-r", "Первый трамвай выходит из депо в пять часов утра, а последний возвращается после полуночи."},
		{"windows-1250", "Pierwszy tramwaj wyjeżdża z zajezdni o piątej rano, a ostatni wraca dopiero po północy. W święta jeździ rzadziej."},
		{"iso-8859-2", "První tramvaj vyjíždí z vozovny v pět hodin ráno a poslední se vrací až po půlnoci, protože je to daleko."},
		{"iso-8859-7", "Το πρώτο τραμ φεύγει από το αμαξοστάσιο στις πέντε το πρωί και το τελευταίο επιστρέφει μετά τα μεσάνυχτα."},
		{"windows-1254", "İlk tramvay sabah saat beşte depodan çıkar ve sonuncusu gece yarısından sonra geri döner."},
		{"windows-1255", "החשמלית הראשונה יוצאת מהמוסך בחמש בבוקר והאחרונה חוזרת אחרי חצות הלילה."},
		{"windows-1256", "يخرج الترام الأول من المستودع في الخامسة صباحا ويعود الأخير بعد منتصف الليل."},
		{"windows-874", "รถรางคันแรกออกจากอู่เวลาตีห้า และคันสุดท้ายกลับมาหลังเที่ยงคืนของทุกวัน"},
		{"shift_jis", "始発の路面電車は朝の五時に車庫を出て、最終は真夜中を過ぎてから戻ります。"},
		{"euc-jp", "始発の路面電車は朝の五時に車庫を出て、最終は真夜中を過ぎてから戻ります。"},
		{"iso-2022-jp", "始発の路面電車は朝の五時に車庫を出ます。"},
		{"gbk", "第一班电车早上五点从车库开出，最后一班在午夜以后才回来，周末的班次比平时少。"},
		{"big5", "第一班電車早上五點從車庫開出，最後一班在午夜以後才回來，週末的班次比平時少。"},
		{"euc-kr", "첫 전차는 아침 다섯 시에 차고를 떠나고 마지막 전차는 자정이 지나서 돌아옵니다."},
		{"windows-1252", "Ensimmäinen raitiovaunu lähtee hallista viideltä, ja viimeinen palaa keskiyön jälkeen."},
		{"windows-1252", "The café’s tram costs £2."},
	} {
		encoding, _ := charset.Lookup(c.charset)
		body, err := encoding.NewEncoder().Bytes([]byte(markup + c.text))
		if err != nil {
			t.Fatal(err)
		}
		if page := readWith(t, newFilter(t, nil, nil), body, "text/html"); page.Text != c.text {
			t.Errorf("%s was taken for %s: %q", c.charset, page.Charset, page.Text)
		}
	}
}
