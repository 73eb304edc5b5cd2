package org.loops.dsl.ide.lsp.text;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/**
 * Edits of any number of files, and the way back from the edited texts to the old ones.
 *
 * <pre>
 * old     for i in a { x; }              x is at 13
 * edited  #[inline] for i in a { x; }    x is at 23, and its origin is 13
 * </pre>
 */
public final class Patch {

  private final Map<Path, List<Fix.Edit>> byFile;

  public Patch(List<Fix.Edit> edits) {
    byFile =
        edits.stream()
            .sorted(Fix.Edit.IN_ORDER)
            .collect(
                Collectors.groupingBy(
                    edit -> FileOffset.of(edit.span()).file(), TreeMap::new, Collectors.toList()));
  }

  public List<Fix.Edit> edits() {
    return byFile.values().stream().flatMap(List::stream).toList();
  }

  public Set<Path> files() {
    return byFile.keySet();
  }

  /** Whether two edits overlap, which no editor accepts. */
  public boolean overlaps() {
    return byFile.values().stream()
        .anyMatch(
            edits ->
                IntStream.range(1, edits.size())
                    .anyMatch(at -> edits.get(at - 1).span().end() > edits.get(at).span().start()));
  }

  public Texts applyTo(Texts texts) {
    Texts result = texts;
    for (List<Fix.Edit> edits : byFile.values()) {
      SourceFile file = edits.get(0).span().file();
      StringBuilder text = new StringBuilder(file.text());
      for (Fix.Edit edit : Lists.reverse(edits)) {
        text.replace(edit.span().start(), edit.span().end(), edit.replacement());
      }
      result = result.with(new Document(texts.uri(Texts.pathOf(file)), 0, text.toString()));
    }
    return result;
  }

  /** Where a span of the edited text was. An end in new text goes to the start of its edit. */
  public Span origin(Span edited) {
    List<Fix.Edit> edits = editsAround(edited);
    return edits.isEmpty()
        ? edited
        : new Span(
            edits.get(0).span().file(), origin(edited.start(), edits), origin(edited.end(), edits));
  }

  private static int origin(int offset, List<Fix.Edit> edits) {
    int growth = 0;
    for (Fix.Edit edit : edits) {
      Span old = edit.span();
      if (offset - growth < old.start() + edit.replacement().length()) {
        return Math.min(offset - growth, old.start());
      }
      growth += edit.replacement().length() - (old.end() - old.start());
    }
    return offset - growth;
  }

  /** Where a span of the old text starts, with all places in a replaced text counted as one. */
  public FileOffset start(Span old) {
    return FileOffset.of(
        editsAround(old).stream()
            .map(Fix.Edit::span)
            .filter(replaced -> replaced.start() <= old.start() && old.start() < replaced.end())
            .findFirst()
            .orElse(old));
  }

  public boolean editsLineOf(Span old) {
    return editsAround(old).stream()
        .anyMatch(
            edit -> old.line() <= lastLine(edit.span()) && edit.span().line() <= lastLine(old));
  }

  private static int lastLine(Span span) {
    return span.file().lineOf(span.end());
  }

  /**
   * This patch and a later one, as one patch of the old texts. Nothing if the later one edits text
   * that this one inserts.
   */
  public Optional<Patch> then(Patch later) {
    List<Fix.Edit> all = new ArrayList<>(edits());
    for (Fix.Edit edit : later.edits()) {
      Span old = origin(edit.span());
      if (!old.text().equals(edit.span().text())) {
        return Optional.empty();
      }
      all.add(new Fix.Edit(old, edit.replacement()));
    }
    return Optional.of(new Patch(all));
  }

  private List<Fix.Edit> editsAround(Span span) {
    return byFile.getOrDefault(FileOffset.of(span).file(), List.of());
  }
}
