package org.loops.dsl.frontend.annotations;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.ClaimReader;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.safety.Claim;
import org.loops.dsl.ir.safety.SafetyContract;
import org.loops.dsl.syntax.SourceParser;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.Entry;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.FunctionDefinition;
import org.loops.dsl.syntax.ast.GlobalDefinition;
import org.loops.dsl.syntax.ast.StringLiteral;

/**
 * Types the {@code #[safety]} annotations of export functions. Their errors are kept for the safety
 * check, since a program that is only compiled may have contracts for another tool.
 */
public final class ContractReader {
  /** Put before a quoted condition so that it parses. It fits into the room of {@code ensures}. */
  private static final String DEFINITION = "u8 x=";

  private final Context context;
  private final Names names;
  private final AnnotationReader annotations;
  private final ExpressionReader expressions;
  private final Map<String, SafetyContract> contracts = new HashMap<>();

  public ContractReader(
      Context context, Names names, AnnotationReader annotations, ExpressionReader expressions) {
    this.context = context;
    this.names = names;
    this.annotations = annotations;
    this.expressions = expressions;
  }

  /** By the names of their functions. */
  public Map<String, SafetyContract> all() {
    return Map.copyOf(contracts);
  }

  public void read(Function function, FunctionDefinition definition, List<AnnotationList> lists) {
    if (!function.isExported() || !function.site().has(KnownAnnotation.SAFETY)) {
      return;
    }
    List<Claim> requires = new ArrayList<>();
    List<Claim> ensures = new ArrayList<>();
    List<Variable> results = new ArrayList<>();
    Runnable work =
        () -> {
          List<Entry> entries = entries(lists);
          declare(entries, "args", function.parameters());
          named(entries, "requires").forEach(entry -> clauses(entry, requires));
          function.results().forEach(result -> results.add(resultOf(result)));
          declare(entries, "res", results);
          named(entries, "ensures").forEach(entry -> clauses(entry, ensures));
        };
    SourceFile file = context.tree().file();
    SymbolIndex met = new SymbolIndex();
    List<Diagnostic> faults =
        context
            .inIsolation(
                function.site().span(), met, () -> names.inBlock(context.span(definition), work))
            .stream()
            .filter(each -> each.isError() || each.code() == Code.CONSTANT_TRUNCATED)
            .map(each -> Diagnostic.of(Code.BAD_CONTRACT, in(file, each.span()), each.message()))
            .toList();
    if (faults.isEmpty()) {
      context.index.adopt(met, contractsIn(lists).stream().map(context::span).toList());
    }
    contracts.put(
        function.name(),
        new SafetyContract(
            List.copyOf(requires), List.copyOf(ensures), List.copyOf(results), faults));
  }

  private static Variable resultOf(Function.Result result) {
    Variable variable = result.value().variable();
    return variable.copy(variable.name(), result.type(), result.storage());
  }

  /** Declares the variables by the names that {@code args} or {@code res} gives, or their own. */
  private void declare(List<Entry> entries, String key, List<Variable> variables) {
    Optional<List<Entry>> renaming = renaming(entries, key, variables.size());
    for (int index = 0; index < variables.size(); index++) {
      Variable variable = variables.get(index);
      if (renaming.isPresent()) {
        Entry given = renaming.get().get(index);
        context.index.declare(names.alias(annotations.key(given), context.span(given), variable));
      } else {
        names.alias(variable.name(), variable.declaration(), variable);
      }
    }
  }

  private List<Entry> contractsIn(List<AnnotationList> lists) {
    List<Entry> all = lists.stream().flatMap(list -> list.getEntries().stream()).toList();
    return named(all, KnownAnnotation.SAFETY.toString());
  }

  private List<Entry> entries(List<AnnotationList> lists) {
    List<Entry> entries = new ArrayList<>();
    for (Entry contract : contractsIn(lists)) {
      if (contract.getGroup() == null) {
        throw fault(
            contract, "a contract has the form `safety = { requires = ..., ensures = ... }`");
      }
      entries.addAll(contract.getGroup().getEntries());
    }
    for (Entry entry : entries) {
      if (!List.of("requires", "ensures", "args", "res").contains(annotations.key(entry))) {
        throw fault(entry.getKey(), "a contract has only `requires`, `ensures`, `args` and `res`");
      }
    }
    return entries;
  }

  private List<Entry> named(List<Entry> entries, String key) {
    return entries.stream().filter(entry -> annotations.key(entry).equals(key)).toList();
  }

  private Optional<List<Entry>> renaming(List<Entry> entries, String key, int count) {
    List<Entry> given = named(entries, key);
    if (given.isEmpty()) {
      return Optional.empty();
    }
    Entry last = given.get(given.size() - 1);
    if (given.size() > 1
        || last.getGroup() == null
        || last.getGroup().getEntries().size() != count) {
      throw fault(
          last,
          "`%s` must be given once, with %s in braces"
              .formatted(key, Wording.count(count, "name")));
    }
    return Optional.of(last.getGroup().getEntries());
  }

  private void clauses(Entry entry, List<Claim> out) {
    SourceFile file = context.tree().file();
    if (entry.getValue() == null) {
      throw fault(entry, "`%s` needs a condition".formatted(annotations.key(entry)));
    } else if (entry.getValue() instanceof StringLiteral) {
      SyntaxTree tree = unquoted(entry);
      context.within(
          tree, () -> clauses(((GlobalDefinition) tree.items().get(0)).getValue(), file, out));
    } else {
      clauses(entry.getValue(), file, out);
    }
  }

  /** jasminc prints conditions in quotes. The text keeps its offsets, so that spans carry over. */
  private SyntaxTree unquoted(Entry entry) {
    Span quoted = context.span(entry.getValue());
    String inside = quoted.file().text().substring(quoted.start() + 1, quoted.end() - 1);
    String text = DEFINITION + " ".repeat(quoted.start() + 1 - DEFINITION.length()) + inside + ";";
    Reporter errors = new Reporter();
    SyntaxTree tree = SourceParser.parse(new SourceFile(quoted.file().name(), text), errors);
    if (errors.hasErrors() || tree.items().size() != 1) {
      throw fault(entry.getValue(), "this text is not a condition");
    }
    return tree;
  }

  private void clauses(Expression condition, SourceFile file, List<Claim> out) {
    for (Claim claim : new ClaimReader(context, expressions, file).read(condition)) {
      if (!(claim instanceof Claim.RawMemory)
          && claim.operands().stream().anyMatch(ContractReader::hasLoopOrLoad)) {
        throw new Refusal(
            Code.BAD_CONTRACT,
            claim.span(),
            "a contract can have no loop, and cannot read raw memory");
      }
      if (claim instanceof Claim.HasValues bytes && !(bytes.array() instanceof Place.Var)) {
        throw new Refusal(
            Code.BAD_CONTRACT, claim.span(), "in a contract, `is_arr_init` takes a whole array");
      }
      out.add(claim);
    }
  }

  private static boolean hasLoopOrLoad(Expr operand) {
    return operand.contains(part -> part instanceof Quantified || part instanceof Place.Memory);
  }

  private static Span in(SourceFile file, Span span) {
    return new Span(file, span.start(), span.end());
  }

  private Refusal fault(EObject node, String message) {
    return context.refusal(Code.BAD_CONTRACT, node, message);
  }
}
