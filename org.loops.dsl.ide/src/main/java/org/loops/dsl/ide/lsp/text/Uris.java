package org.loops.dsl.ide.lsp.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** From an editor's URIs to paths. Editors disagree on what to escape, so any spelling is taken. */
public final class Uris {
  private static final Pattern FILE =
      Pattern.compile("(?is)file:(?://(?:localhost|(?<host>[^/?#]*)))?(?<path>/[^?#]*)(?:[?#].*)?");
  private static final Pattern UNESCAPED = Pattern.compile("%(?!\\p{XDigit}{2})|[^%/:]");

  private Uris() {}

  /** A buffer that is no file here gets a path in the working directory, where no file is. */
  public static Path pathOf(String uri) {
    return file(uri).orElseGet(() -> Path.of(escaped(uri)).toAbsolutePath());
  }

  /** Nothing for another scheme or host, or for a name that the system cannot take. */
  public static Optional<Path> file(String uri) {
    Matcher parts = FILE.matcher(uri);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String host = Optional.ofNullable(parts.group("host")).orElse("");
    String path = UNESCAPED.matcher(parts.group("path")).replaceAll(each -> escaped(each.group()));
    try {
      // The compiler knows a file by its name as a string, which not all bytes survive.
      String name = Path.of(URI.create("file://" + host + path)).toString();
      return Optional.of(Path.of(name).normalize());
    } catch (IllegalArgumentException foreign) {
      return Optional.empty();
    }
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
