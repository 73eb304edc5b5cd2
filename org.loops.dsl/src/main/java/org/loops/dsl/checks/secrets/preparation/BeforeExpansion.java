package org.loops.dsl.checks.secrets.preparation;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.checks.secrets.levels.HiddenVariables;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature.Declared;
import org.loops.dsl.checks.secrets.signatures.SignatureReader;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Readies a lowered program for being checked after expansion. Inlining loses a function's type, so
 * each parameter and result that is declared secret gets a {@code #[secret] x = x}. Spills become
 * assignments, since an unspill after such a write would be refused.
 */
public final class BeforeExpansion implements Rewriter {
  private final boolean speculative;
  private final Map<Variable, Variable> slots = new HashMap<>();
  private final Map<Variable, Variable> replaced = new HashMap<>();

  private BeforeExpansion(Function function, boolean speculative) {
    this.speculative = speculative;
    if (function.kind() == Function.Kind.INLINE) {
      function.parameters().forEach(each -> replaced.put(each, withoutLevel(each)));
    }
    for (Variable each : Effects.within(function.body()).writes()) {
      // Expansion would make it a constant of the program, which is public.
      if (each.storage() == Storage.GLOBAL && each.annotations().has(KnownAnnotation.SECRET)) {
        replaced.put(each, each.copy(each.name(), each.type(), Storage.STACK));
      }
    }
  }

  public static Program of(Program lowered, Policy policy) {
    boolean speculative = policy.speculative();
    return Declassifications.asAssignments(lowered)
        .mapFunctions(each -> marked(each, policy).map(new BeforeExpansion(each, speculative)));
  }

  private static Function marked(Function function, Policy policy) {
    SecuritySignature signature =
        SignatureReader.declared(function, policy.speculative(), policy.infers(), new Reporter());
    List<Place.Var> parameters =
        Lists.transform(function.parameters(), each -> each.at(each.declaration()));
    List<SecurityType> taken = Lists.transform(signature.parameters(), Declared::type);
    List<Statement> body = new ArrayList<>(marks(parameters, taken));
    body.addAll(function.body());
    List<Place.Var> results = Lists.transform(function.results(), Function.Result::value);
    body.addAll(marks(results, signature.given()));
    return function.withBody(body);
  }

  private static List<Statement> marks(List<Place.Var> places, List<SecurityType> declared) {
    Annotations secret = Annotations.of(KnownAnnotation.SECRET);
    return IntStream.range(0, places.size())
        .filter(index -> declared.get(index).content().isSecret())
        .mapToObj(places::get)
        .filter(place -> place.variable().storage() != Storage.GLOBAL)
        .<Statement>map(
            place -> new Statement.Assign(place, place, true, Site.at(place.span(), secret)))
        .toList();
  }

  /** An inlined parameter becomes a local, whose level would hold for each later value too. */
  private static Variable withoutLevel(Variable parameter) {
    return new Variable(
        parameter.name(),
        parameter.type(),
        parameter.storage(),
        parameter.isConstant(),
        parameter
            .annotations()
            .without(KnownAnnotation.SECRET)
            .without(KnownAnnotation.TRANSIENT)
            .without(KnownAnnotation.PUBLIC),
        parameter.declaration());
  }

  @Override
  public Variable variable(Variable variable) {
    return replaced.getOrDefault(variable, variable);
  }

  @Override
  public void statement(Statement original, List<Statement> out) {
    Statement statement = original.map(this);
    Site site = statement.site();
    if (statement.is(Operator.Kind.SPILL)) {
      statement
          .inputs()
          .forEach(each -> out.add(new Statement.Assign(slotOf((Place.Named) each), each, site)));
    } else if (statement.is(Operator.Kind.UNSPILL)) {
      statement
          .targets()
          .forEach(each -> out.add(new Statement.Assign(each, slotOf((Place.Named) each), site)));
    } else {
      out.add(statement);
    }
  }

  /** Only under speculation does it matter that a slot is in memory. */
  private Place.Var slotOf(Place.Named spilled) {
    return slots
        .computeIfAbsent(
            spilled.variable(), speculative ? HiddenVariables::slotFor : Variable::copy)
        .at(spilled.span());
  }
}
