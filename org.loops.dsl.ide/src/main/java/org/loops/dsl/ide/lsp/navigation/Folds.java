package org.loops.dsl.ide.lsp.navigation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.FoldingRangeKind;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ide.lsp.text.Lexeme;

/** What can be folded: braces, block comments, and runs of line comments or of {@code require}s. */
public final class Folds {
  private Folds() {}

  public static List<FoldingRange> of(SourceFile file) {
    List<FoldingRange> folds = new ArrayList<>();
    Deque<Integer> braces = new ArrayDeque<>();
    BitSet comments = new BitSet();
    BitSet requires = new BitSet();
    int lastLine = -1;
    for (Lexeme lexeme : Lexeme.of(file)) {
      int line = lexeme.span().line() - 1;
      String text = lexeme.text();
      if (text.equals("{")) {
        braces.push(line);
      } else if (text.equals("}") && !braces.isEmpty()) {
        add(braces.pop(), line - 1, null, folds);
      } else if (text.startsWith("/*")) {
        add(line, file.lineOf(lexeme.span().end()) - 1, FoldingRangeKind.Comment, folds);
      } else if (lexeme.isComment() && line > lastLine) {
        comments.set(line);
      } else if (text.equals("require")) {
        requires.set(line);
      }
      lastLine = line;
    }
    addRuns(comments, FoldingRangeKind.Comment, folds);
    addRuns(requires, FoldingRangeKind.Imports, folds);
    return folds;
  }

  private static void addRuns(BitSet lines, String kind, List<FoldingRange> folds) {
    int first = lines.nextSetBit(0);
    while (first >= 0) {
      int after = lines.nextClearBit(first);
      add(first, after - 1, kind, folds);
      first = lines.nextSetBit(after);
    }
  }

  private static void add(int first, int last, String kind, List<FoldingRange> folds) {
    if (last > first) {
      FoldingRange fold = new FoldingRange(first, last);
      fold.setKind(kind);
      folds.add(fold);
    }
  }
}
