package org.loops.dsl.ide.lsp.views;

import com.google.common.collect.Iterables;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.loops.dsl.Compilation;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.assist.AnnotationWords;
import org.loops.dsl.ide.lsp.assist.IntrinsicDocs;
import org.loops.dsl.ide.lsp.assist.Scope;
import org.loops.dsl.ide.lsp.assist.TokensBefore;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.text.Lexeme;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.MachineView;
import org.loops.dsl.ide.lsp.workspace.RegisterNames;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Says what is under the cursor: a name, an intrinsic, an annotation, or the head of a loop. */
public final class Hovers {
  private static final int MOST_SLOTS = 6;

  private Hovers() {}

  public static Optional<Hover> at(CheckedFile file, Span cursor, ClientFeatures features) {
    Optional<Hover> hover =
        name(file, cursor)
            .or(() -> builtIn(cursor, file.build().target()))
            .or(() -> LoopHover.at(file, cursor));
    if (!features.markdown()) {
      hover.map(each -> each.getContents().getRight()).ifPresent(Hovers::stripMarkdown);
    }
    return hover;
  }

  private static void stripMarkdown(MarkupContent content) {
    content.setKind(MarkupKind.PLAINTEXT);
    content.setValue(content.getValue().replaceAll("```\\w*\n?|`", ""));
  }

  static Hover hover(Span span, List<String> paragraphs) {
    return new Hover(
        new MarkupContent(MarkupKind.MARKDOWN, String.join("\n\n", paragraphs)),
        Positions.range(span));
  }

  static String code(String jasmin) {
    return "```jasmin\n" + jasmin + "\n```";
  }

  private static Optional<Hover> name(CheckedFile file, Span cursor) {
    List<SymbolIndex.Occurrence> meanings = file.occurrencesAt(cursor);
    Set<String> paragraphs = new LinkedHashSet<>();
    for (SymbolIndex.Occurrence meaning : meanings) {
      Symbol symbol = meaning.symbol();
      String namespace = Scope.namespaceOf(symbol).replaceFirst("::$", "");
      paragraphs.add(code(symbol.detail() + (namespace.isEmpty() ? "" : "  // in " + namespace)));
      symbol
          .variable()
          .flatMap(variable -> home(variable, meaning.span(), file))
          .ifPresent(paragraphs::add);
      file.build().secrets().describe(meaning).ifPresent(paragraphs::add);
      safety(meaning, file).ifPresent(paragraphs::add);
    }
    return meanings.stream().findFirst().map(first -> hover(first.span(), List.copyOf(paragraphs)));
  }

  private static Optional<String> home(Variable variable, Span name, CheckedFile file) {
    return switch (variable.storage()) {
      case GLOBAL -> Optional.of("In read-only data.");
      case INLINE -> Optional.of("Known at compile time.");
      case STACK, STACK_PTR -> slots(variable, file.build().machine(), file.build().target());
      case REG, REG_PTR ->
          variable.type() instanceof Type.Bool && !file.build().target().flags().isEmpty()
              ? Optional.of("In the flags.")
              : registers(variable, name, file.build().machine());
    };
  }

  private static Optional<String> slots(Variable variable, MachineView machine, Target target) {
    List<MachineView.Slot> slots = machine.slotsOf(variable.declaration());
    String base = target.stackPointer().nameFor(target.pointerBits());
    String list =
        slots.stream()
            .limit(MOST_SLOTS)
            .map(slot -> "`%s + %d` in `%s`".formatted(base, slot.offset(), slot.function()))
            .collect(Collectors.joining(", "));
    String more =
        slots.size() > MOST_SLOTS ? " and %d more".formatted(slots.size() - MOST_SLOTS) : "";
    return slots.isEmpty() ? Optional.empty() : Optional.of("At " + list + more + ".");
  }

  /** Each assignment may choose another register, so those are listed by their lines. */
  private static Optional<String> registers(Variable variable, Span name, MachineView machine) {
    Map<Register, Set<Integer>> lines = new LinkedHashMap<>();
    for (var each : machine.definitions().entries()) {
      if (each.getKey().variable().equals(variable.declaration())) {
        Span statement = each.getKey().statement();
        int line = (statement.file() == name.file() ? statement : variable.declaration()).line();
        lines.computeIfAbsent(each.getValue(), absent -> new TreeSet<>()).add(line);
      }
    }
    List<String> names = RegisterNames.names(lines.keySet(), variable.type());
    if (names.size() <= 1) {
      return names.stream().findFirst().map("In `%s`."::formatted);
    }
    StringBuilder text = new StringBuilder("In several registers:\n");
    Iterator<String> next = names.iterator();
    for (Set<Integer> where : lines.values()) {
      String numbers = where.stream().map(String::valueOf).collect(Collectors.joining(", "));
      String noun = where.size() == 1 ? "line" : "lines";
      text.append("\n- `%s`, written on %s %s".formatted(next.next(), noun, numbers));
    }
    return Optional.of(text.toString());
  }

  /** Reads the tokens, so that it also works while the statement has an error. */
  private static Optional<Hover> builtIn(Span cursor, Target target) {
    List<Lexeme> tokens = Lexeme.of(cursor.file(), cursor.start() + 1);
    if (tokens.isEmpty() || !Iterables.getLast(tokens).span().contains(cursor)) {
      return Optional.empty();
    }
    Span name = Iterables.getLast(tokens).span();
    boolean isAfterHash = tokens.size() > 1 && tokens.get(tokens.size() - 2).text().equals("#");
    return (isAfterHash ? intrinsic(name.text(), target) : annotation(name))
        .map(text -> hover(name, text));
  }

  private static Optional<List<String>> annotation(Span name) {
    TokensBefore before = TokensBefore.at(name.between(name.start(), name.start()));
    return before
        .annotations()
        .filter(AnnotationWords::isAtName)
        .flatMap(typed -> KnownAnnotation.spelled(name.text()))
        .map(
            known ->
                List.of(
                    code("#[" + known.sample() + "]"),
                    known.effect(),
                    "It belongs on " + known.where() + "."));
  }

  private static Optional<List<String>> intrinsic(String name, Target target) {
    return IntrinsicDocs.primitive(name)
        .map(primitive -> List.of(code(primitive.usage()), primitive.summary()))
        .or(() -> IntrinsicDocs.row(name, target).map(Hovers::instruction));
  }

  private static List<String> instruction(Instruction row) {
    return List.of(
        code(IntrinsicDocs.signature(row)),
        IntrinsicDocs.summary(row),
        IntrinsicDocs.operands(row));
  }

  /** What the safety check, if it is on, has found of a name. */
  private static Optional<String> safety(SymbolIndex.Occurrence name, CheckedFile file) {
    if (file.workspace().settings().compiler().safety().isEmpty()) {
      return Optional.empty();
    }
    Optional<SafetyChecker.Report> report =
        file.build().machine().result().flatMap(Compilation::safety);
    if (name.symbol().kind() != Symbol.Kind.FUNCTION) {
      return report.flatMap(found -> found.ranges().at(name.span())).map("Range: %s."::formatted);
    }
    return report.stream()
        .flatMap(found -> found.verdicts().stream())
        .filter(verdict -> verdict.function().equals(name.symbol().qualifiedName()))
        .map(verdict -> "```\n" + verdict.text() + "```")
        .findFirst();
  }
}
