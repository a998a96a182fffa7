-- Format 1 read only HTML and plain text. What it skipped for its content type, and may be a
-- file that is read, is asked for again. What it skipped for its name follows from the settings.
UPDATE page SET recheck = {recheck.requested}, due = min(due, visited_at)
WHERE state = {state.skipped} AND kind = {kind.page} AND due IS NOT NULL AND reason GLOB 'it is not HTML or plain text (*'
  AND NOT (reason GLOB '*(image/*' OR reason GLOB '*(audio/*' OR reason GLOB '*(video/*' OR reason GLOB '*(font/*'
           OR reason GLOB '*/css)' OR reason GLOB '*javascript)')
  AND (found IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect})
       OR NOT (reason GLOB '*json)' OR reason GLOB '*[/+]xml)' OR reason GLOB '*/csv)'));

-- An llms.txt was a document. It is asked for again in full, and so becomes a listing.
UPDATE response SET etag = '', last_modified = '', digest = 0
WHERE page IN (SELECT id FROM page WHERE url GLOB '*/llms.txt');
UPDATE page SET recheck = {recheck.requested}, due = min(due, visited_at)
WHERE url GLOB '*/llms.txt' AND state = {state.ok} AND due IS NOT NULL;

-- The stored settings spell out the default scope.skip_extensions, which a resumed crawl would take for the user's.
UPDATE meta SET value = replace(value, 'css, pdf, epub, mobi, doc, docx, xls, xlsx, ppt,\n    pptx, odt, ods,', 'css, epub, mobi, doc, xls, ppt, ods,')
WHERE name = 'settings' AND instr(value,
    'skip_extensions: [jpg, jpeg, png, gif, webp, avif, heic, bmp, tif, tiff, ico, svg, svgz, psd,\n' ||
    '    eps, mp3, m4a, aac, ogg, oga, opus, flac, wav, wma, mp4, m4v, mov, avi, mkv,\n' ||
    '    webm, ogv, wmv, flv, mpg, mpeg, swf, zip, rar, ''7z'', tar, tgz, bz2, xz, zst,\n' ||
    '    woff, woff2, ttf, otf, eot, css, pdf, epub, mobi, doc, docx, xls, xlsx, ppt,\n' ||
    '    pptx, odt, ods, odp, rtf, exe, msi, dll, dmg, iso, apk, deb, rpm, jar, whl,\n    wasm]');
