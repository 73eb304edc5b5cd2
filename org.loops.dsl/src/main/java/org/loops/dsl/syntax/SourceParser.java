package org.loops.dsl.syntax;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.TreeBuilder.Failure;
import org.loops.dsl.syntax.TreeBuilder.Unit;
import org.loops.dsl.syntax.ast.Item;

/**
 * Parses a file item by item. After a syntax error it mends the tokens, by adding a forgotten
 * {@code ;} or closing brace or by cutting out the broken statement or item, and reads the item
 * again. So each mistake is reported once, and the tree has no holes.
 */
public final class SourceParser {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** The words that only an item can start with. */
  private static final Set<String> ITEM_WORDS =
      Set.of("fn", "export", "param", "require", "from", "namespace", "type");

  private final Reporter reporter;
  private final Map<EObject, Span> spans = new HashMap<>();
  private final List<Item> items = new ArrayList<>();
  private final List<Span> damaged = new ArrayList<>();
  private final Set<String> lostWords = new HashSet<>();

  /** Whether an error took the rest of the file with it, and so the closing braces too. */
  private boolean cutToEnd;

  private SourceParser(Reporter reporter) {
    this.reporter = reporter;
  }

  /**
   * Loads the grammar ahead of time. No other thread may use EMF meanwhile: its classes initialise
   * in cycles.
   */
  public static void prepareGrammar() {
    LoadedGrammar.ACCESS.getGrammar();
  }

  /** Loads the lexer ahead of time. It needs no EMF. */
  public static void prepareLexer() {
    Tokens.spelled("fn");
  }

  /** Bytes that are not UTF-8 are harmless in a comment, and an error anywhere else. */
  public static SourceFile decode(String name, byte[] saved) {
    if (saved.length > Limits.FILE_BYTES) {
      throw Limits.exceeded(
          new Span(new SourceFile(name, ""), 0, 0), "this file", Limits.FILE_BYTES, "bytes");
    }
    String text = new String(saved, StandardCharsets.UTF_8);
    return new SourceFile(name, text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
  }

  public static SyntaxTree parse(SourceFile file, Reporter reporter) {
    SourceParser parser = new SourceParser(reporter);
    int size = 0;
    boolean abandoned = false;
    try {
      requireText(file);
      Tokens tokens = Tokens.of(file);
      size = tokens.size();
      parser.readItems(tokens);
    } catch (Refusal refusal) {
      reporter.report(refusal.diagnostic());
      abandoned = true;
    }
    SyntaxTree.Damage damage = new SyntaxTree.Damage(parser.damaged, parser.lostWords, abandoned);
    return new SyntaxTree(file, parser.items, parser.spans, damage, size);
  }

  private static void requireText(SourceFile file) {
    if (file.text().indexOf('\0') >= 0) {
      String message = "this file has zero bytes in it: it is saved as UTF-16, or is a binary file";
      throw new Refusal(Code.NOT_TEXT, new Span(file, 0, 0), message)
          .cure("save the source as UTF-8");
    }
  }

  private void readItems(Tokens tokens) {
    TreeBuilder builder = new TreeBuilder(tokens, LoadedGrammar.ACCESS, spans);
    int start = 0;
    int readAgain = 0;
    while (start < tokens.size()) {
      Optional<EObject> item = builder.read(Unit.ITEM, start);
      if (item.isPresent()) {
        items.add((Item) item.get());
        start = tokens.index();
        continue;
      }
      Failure failure = builder.failure();
      if (damaged.size() == Limits.SYNTAX_ERRORS) {
        throw Limits.exceeded(
            tokens.span(failure.at()), "this file", Limits.SYNTAX_ERRORS, "syntax errors");
      }
      SyntaxError error = new SyntaxError(tokens, failure);
      readAgain += failure.at() - start;
      if (readAgain > Limits.TOKENS / 2) {
        throw new Refusal(error.diagnostic());
      }
      if (!cutToEnd) {
        reporter.report(error.diagnostic());
      }
      mend(tokens, failure, error);
    }
  }

  private void mend(Tokens tokens, Failure failure, SyntaxError error) {
    if (error.lacksSemicolon()) {
      damaged.add(tokens.span(failure.at() - 1));
      tokens.insert(failure.at(), ";");
    } else if (error.lacksClosingBrace()) {
      damaged.add(tokens.span(failure.start() - 1));
      tokens.insert(failure.start(), "}");
    } else {
      int end = endOfUnit(tokens, failure);
      cutToEnd = end == tokens.size();
      for (int at = failure.start(); at < end; at++) {
        lostWords.add(tokens.text(at));
      }
      // What is no item at all may be the rest of a function that was closed too early.
      boolean stray = failure.start() > 0 && !startsItem(tokens, failure.start());
      damaged.add(tokens.span(failure.start() - (stray ? 1 : 0), end));
      tokens.remove(failure.start(), end);
    }
  }

  /** A statement ends with its {@code ;} or its last block, and an item where the next starts. */
  private static int endOfUnit(Tokens tokens, Failure failure) {
    // The head of a `for` in the style of C has semicolons of its own.
    boolean isLoop = tokens.text(failure.start()).equals("for");
    int depth = 0;
    for (int at = failure.start(); at < tokens.size(); at++) {
      String text = tokens.text(at);
      boolean past = at >= failure.at();
      if (past
          && at > failure.start()
          && depth <= 0
          && (startsItem(tokens, at) || (failure.enclosed() && text.equals("}")))) {
        return at;
      }
      depth += text.equals("{") ? 1 : text.equals("}") ? -1 : 0;
      boolean closes =
          (text.equals(";") && !isLoop)
              || (text.equals("}") && !continuesStatement(tokens.text(at + 1)));
      if (past && depth <= 0 && closes && failure.unit() == Unit.STATEMENT) {
        return at + 1;
      }
    }
    return tokens.size();
  }

  private static boolean continuesStatement(String afterBrace) {
    return Set.of("else", ";", "(", ",", "=").contains(afterBrace);
  }

  static boolean startsItem(Tokens tokens, int at) {
    return ITEM_WORDS.contains(tokens.text(at))
        || (tokens.text(at).equals("inline") && tokens.text(at + 1).equals("fn"));
  }
}
