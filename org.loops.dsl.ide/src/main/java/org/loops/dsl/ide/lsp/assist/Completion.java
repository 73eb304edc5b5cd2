package org.loops.dsl.ide.lsp.assist;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.InsertTextFormat;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.text.Folders;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Proposes what may stand at the cursor, judged by the tokens before it. */
public final class Completion {
  private static final Pattern REQUIRED_PATH =
      Pattern.compile("\\s*(?:from\\s+(\\w+)\\s+)?require\\s*\"([^\"]*/)?([^\"/]*)");

  /** Eclipse asks after each key, and would take the next Enter for the choice of a proposal. */
  private static final Pattern MAY_END_LINE = Pattern.compile("([;{})\\],\"]|\\b\\d\\w*|\\*/)$");

  /** As in {@code [:u8 p]}, {@code [#aligned :u8 p]} and {@code a +:u8 b}. */
  private static final String BEFORE_VIEW = "\\[|aligned|unaligned|[-+*/%&|^!<>=]+";

  /** The substitute for each kind that the protocol's first version lacks. */
  private static final Map<CompletionItemKind, CompletionItemKind> OLDER_KINDS =
      Map.of(
          CompletionItemKind.Folder, CompletionItemKind.File,
          CompletionItemKind.Constant, CompletionItemKind.Value,
          CompletionItemKind.Operator, CompletionItemKind.Function,
          CompletionItemKind.TypeParameter, CompletionItemKind.Class);

  private final Target target;
  private final ClientFeatures features;
  private final List<CompletionItem> items = new ArrayList<>();
  private Span replaced;

  private Completion(Target target, ClientFeatures features, Span replaced) {
    this.target = target;
    this.features = features;
    this.replaced = replaced;
  }

  public static List<CompletionItem> at(CheckedFile file, Span cursor, ClientFeatures features) {
    TokensBefore before = TokensBefore.at(cursor);
    Completion completion = new Completion(file.build().target(), features, before.word());
    String line = cursor.between(cursor.file().startOf(cursor.line()), cursor.start()).text();
    Matcher path = REQUIRED_PATH.matcher(line);
    if (path.matches()) {
      completion.paths(file, cursor, path);
    } else if (!before.isInText() && !MAY_END_LINE.matcher(line).find()) {
      completion.code(file, cursor, before);
    }
    return completion.items;
  }

  private void code(CheckedFile file, Span cursor, TokensBefore before) {
    String previous = before.back(1);
    Scope scope = new Scope(file, cursor, before.tokens());
    if (before.annotations().isPresent()) {
      annotation(before.annotations().get(), scope, before);
    } else if (previous.equals("#")) {
      afterHash(before);
    } else if (previous.equals(":") && before.back(2).matches(BEFORE_VIEW)) {
      keywords(Vocabulary.WORDS);
    } else if (previous.equals("from")) {
      keywords(new TreeSet<>(file.workspace().settings().libraries().keySet()));
    } else if (!before.word().text().isEmpty()
        || !previous.matches("[/:\\[]")
        || isSpillClause(before)) {
      inScope(scope, before);
    }
  }

  private void annotation(List<String> typed, Scope scope, TokensBefore before) {
    if (AnnotationWords.isAtName(typed)) {
      AnnotationWords.names(scope.isInFunction(), before.statement().contains("fn"))
          .forEach(known -> add(known.toString(), CompletionItemKind.Keyword, known.effect()));
    }
    AnnotationWords.awaitingValue(typed).ifPresent(known -> valueOf(known, scope));
    AnnotationWords.clauseOfContract(typed).ifPresent(clause -> inContract(clause, scope));
  }

  private void inContract(List<String> clause, Scope scope) {
    if (clause.isEmpty()) {
      keywords(Vocabulary.CLAUSES);
    } else if (clause.get(0).matches("requires|ensures")) {
      scope.parametersAhead().forEach(this::name);
      names(scope, "", symbol -> symbol.kind() == Symbol.Kind.PARAM);
      keywords(Vocabulary.PREDICATES);
    }
  }

  private void valueOf(KnownAnnotation annotation, Scope scope) {
    switch (annotation.form()) {
      case CHOICE -> keywords(annotation.choices());
      case SIZE, SIZES -> keywords(Vocabulary.SIZES);
      case COUNT -> names(scope, "", symbol -> symbol.kind() == Symbol.Kind.PARAM);
      case MSF -> names(scope, "", symbol -> symbol.variable().filter(this::canBeMsf).isPresent());
      case NOTHING, NAME, STRING, REGISTERS, ANYTHING -> {}
    }
  }

  private boolean canBeMsf(Variable variable) {
    return variable.storage() == Storage.REG
        && variable.type().equals(Type.Word.of(target.pointerBits()));
  }

  private void afterHash(TokensBefore before) {
    if (before.back(2).equals("[")) {
      keywords(List.of("aligned", "unaligned"));
    } else {
      intrinsics();
    }
  }

  private static boolean isSpillClause(TokensBefore before) {
    return before.back(1).equals("[") && before.statement().contains("for");
  }

  private void inScope(Scope scope, TokensBefore before) {
    String previous = before.back(1);
    String qualifier = before.qualifier(before.tokens().size());
    List<String> statement = before.statement();
    Predicate<Symbol> isType = symbol -> symbol.kind() == Symbol.Kind.TYPE;
    if (!qualifier.isEmpty()) {
      names(scope, qualifier, symbol -> true);
    } else if ((Vocabulary.BEFORE_TYPE.contains(previous) && !before.back(2).equals("#"))
        || (previous.equals("=") && before.back(3).equals("type"))) {
      names(scope, "", isType);
      keywords(Vocabulary.TYPES);
      if (previous.equals("reg") || previous.equals("stack")) {
        keywords(Vocabulary.POINTERS);
      } else if (previous.equals("const") || previous.equals("mut")) {
        keywords(List.of("ptr"));
      } else if (statement.equals(List.of("inline")) && !scope.isInFunction()) {
        keywords(List.of("fn"));
      }
    } else if (scope.isInFunction()) {
      if (!isNewVariable(before)) {
        names(scope, "", isType.negate());
        formsInFunction(statement, before);
      }
    } else if (statement.isEmpty()) {
      names(scope, "", isType);
      keywords(Vocabulary.ITEMS);
      keywords(Vocabulary.WORDS);
      templates(Vocabulary.DEFINITIONS);
    } else {
      inItem(scope, before);
    }
  }

  /**
   * Outside functions. In the remaining cases the user is typing a new name, and nothing is
   * proposed.
   */
  private void inItem(Scope scope, TokensBefore before) {
    List<String> statement = before.statement();
    String previous = before.back(1);
    if (previous.equals("export")) {
      keywords(List.of("fn"));
    } else if (before.back(2).equals("from")) {
      keywords(List.of("require"));
    } else if (statement.contains("=")
        || before.text(before.openBracket(before.tokens().size())).equals("[")) {
      names(
          scope,
          "",
          symbol -> symbol.kind() == Symbol.Kind.PARAM || symbol.kind() == Symbol.Kind.GLOBAL);
    } else if (statement.contains("fn") && previous.matches("[(,]|->")) {
      keywords(Vocabulary.STORAGES);
    }
  }

  /** In a declaration, or after the type of a loop's variable. */
  private static boolean isNewVariable(TokensBefore before) {
    List<String> statement = before.statement();
    boolean isDeclaration =
        !statement.isEmpty() && Vocabulary.BEFORE_TYPE.contains(statement.get(0));
    return (Vocabulary.BEFORE_TYPE.contains(before.back(2)) && !before.back(3).equals("#"))
        || (isDeclaration
            && before.openBracket(before.tokens().size()) < 0
            && (!statement.contains("=") || before.back(1).equals(",")));
  }

  private void formsInFunction(List<String> statement, TokensBefore before) {
    String previous = before.back(1);
    if (statement.isEmpty() || statement.equals(List.of("#", "inline"))) {
      keywords(Vocabulary.STATEMENTS);
      templates(Vocabulary.LOOPS);
      templates(Vocabulary.IDIOMS);
    } else if (previous.equals("for")) {
      keywords(
          statement.size() > 1 && !statement.get(0).equals("#")
              ? Vocabulary.QUANTIFIERS
              : Vocabulary.STORAGES);
    } else if (isSpillClause(before)) {
      keywords(List.of("spill"));
    } else if (previous.equals("in") && statement.contains("for")) {
      keywords(List.of("reversed"));
    } else if (statement.contains("for")
        && Collections.disjoint(statement, List.of("to", "downto", "in"))) {
      keywords(statement.contains("=") ? List.of("to", "downto") : List.of("in"));
    } else {
      keywords(Vocabulary.OPERANDS);
      if (statement.get(0).equals("assert")) {
        keywords(Vocabulary.PREDICATES);
      }
      if ((previous.matches("if|=|!|&&|\\|\\|") && !statement.get(0).equals("for"))
          || (previous.equals("(") && before.back(2).matches("if|while"))) {
        templates(Vocabulary.QUANTIFIED);
      }
    }
  }

  /** The names that go on from the qualifier by one step. A namespace leads to the others. */
  private void names(Scope scope, String qualifier, Predicate<Symbol> fits) {
    scope
        .names()
        .filter(each -> each.getKey().startsWith(qualifier))
        .filter(each -> each.getKey().indexOf("::", qualifier.length()) < 0)
        .map(Map.Entry::getValue)
        .filter(symbol -> symbol.kind() == Symbol.Kind.NAMESPACE || fits.test(symbol))
        .forEach(this::name);
  }

  private void name(Symbol symbol) {
    add(symbol.name(), kind(symbol), symbol.detail())
        .setSortText((symbol.scope().isPresent() ? "0" : "1") + symbol.name());
  }

  private static CompletionItemKind kind(Symbol symbol) {
    return switch (symbol.kind()) {
      case NAMESPACE -> CompletionItemKind.Module;
      case TYPE -> CompletionItemKind.TypeParameter;
      case PARAM, GLOBAL -> CompletionItemKind.Constant;
      case FUNCTION -> CompletionItemKind.Function;
      case PARAMETER, VARIABLE -> CompletionItemKind.Variable;
    };
  }

  private void intrinsics() {
    for (Family family : target.families()) {
      Map<String, Instruction> rows = new LinkedHashMap<>();
      if (target.resolve(family.name()) instanceof Resolution.Found found) {
        rows.put(family.name(), found.row());
      }
      family.rows().forEach(row -> rows.put(row.name(), row));
      rows.forEach(
          (name, row) ->
              add(name, CompletionItemKind.Operator, row.signature())
                  .setDocumentation(IntrinsicDocs.summary(row)));
    }
    IntrinsicDocs.PRIMITIVES.forEach(
        primitive ->
            add(primitive.name(), CompletionItemKind.Operator, primitive.usage())
                .setDocumentation(primitive.summary()));
  }

  private void paths(CheckedFile file, Span cursor, Matcher typed) {
    replaced = cursor.between(cursor.start() - typed.group(3).length(), cursor.start());
    ParseCache.Requirement directory =
        new ParseCache.Requirement(
            Optional.ofNullable(typed.group(1)), Objects.toString(typed.group(2), ""));
    List<Path> entries =
        file.workspace()
            .locate(Texts.pathOf(file.file()), directory)
            .map(Folders::entries)
            .orElse(List.of());
    for (Path entry : entries) {
      String name = entry.getFileName().toString();
      if (Folders.isSource(entry)) {
        add(name, CompletionItemKind.File, "");
      } else if (Files.isDirectory(entry) && !name.startsWith(".")) {
        add(name + "/", CompletionItemKind.Folder, "");
      }
    }
  }

  private void keywords(Collection<String> words) {
    words.forEach(word -> add(word, CompletionItemKind.Keyword, ""));
  }

  private void templates(List<Vocabulary.Template> templates) {
    for (Vocabulary.Template template : templates) {
      CompletionItem item =
          add(template.label(), CompletionItemKind.Snippet, template.description());
      String text = features.has(Feature.SNIPPETS) ? template.snippet() : template.plain();
      // A template's words are those that fill a register.
      item.getTextEdit().getLeft().setNewText(text.replace("u64", "u" + target.pointerBits()));
      item.setInsertTextFormat(
          features.has(Feature.SNIPPETS) ? InsertTextFormat.Snippet : InsertTextFormat.PlainText);
    }
  }

  private CompletionItem add(String label, CompletionItemKind kind, String detail) {
    CompletionItem item = new CompletionItem(label);
    item.setKind(
        features.has(Feature.ANY_COMPLETION_KIND) ? kind : OLDER_KINDS.getOrDefault(kind, kind));
    item.setDetail(detail);
    item.setSortText("2" + label);
    item.setTextEdit(Either.forLeft(new TextEdit(Positions.range(replaced), label)));
    items.add(item);
    return item;
  }
}
