package org.loops.dsl.lowering.vector;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Hardening;
import org.loops.dsl.ir.analysis.Inlining;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/**
 * Specialises each vector loop for the values of its inline variables, which a trial expansion
 * shows. If {@code n} is 4 in one call and 10 in another, the loop becomes {@code #inline if n ==
 * 4} with a copy on each side. A variable with too many values, or an unknown one, stays a
 * variable.
 */
final class InlineValues {
  private static final int MOST_COPIES = 64;

  /** The values of a statement's variables, in their order, each time that it was reached. */
  private record Probe(List<Variable> variables, List<Expr> seen) {}

  private final IdentityHashMap<Site, Probe> probes = new IdentityHashMap<>();

  InlineValues(Program program, Inlining inlining, Target target) {
    Program probed = program.mapFunctions(function -> function.map(new Probing(function)));
    if (!probes.isEmpty()) {
      inlining.observe(
          Lowering.lower(probed, target),
          (site, value) ->
              Optional.ofNullable(probes.get(site)).ifPresent(probe -> probe.seen().add(value)));
    }
  }

  private final class Probing implements Rewriter {
    /** A word that an unrolled loop sets is a constant in each copy, as an inline variable is. */
    private final Set<Variable> unrolled = new HashSet<>();

    Probing(Function function) {
      for (Statement statement : Statement.flatten(function.body())) {
        if (statement instanceof ForLoop loop && loop.isUnrolled()) {
          unrolled.addAll(loop.effects().writes());
        }
      }
    }

    private boolean mayBeKnown(Variable variable) {
      return unrolled.contains(variable)
          || (variable.storage() == Storage.INLINE && !variable.isArray());
    }

    @Override
    public void statement(Statement statement, List<Statement> out) {
      List<Variable> variables =
          Vectorisation.isVectorLoop(statement) || ShortLoop.around(statement).isPresent()
              ? freeIn(statement).stream().filter(this::mayBeKnown).toList()
              : List.of();
      Site site = statement.site();
      if (!variables.isEmpty()) {
        probes.put(site, new Probe(variables, new ArrayList<>()));
      }
      for (Variable variable : variables) {
        out.add(
            new Statement.StaticCheck(
                new Expr.Truth(true), variable.at(site.span()), missed(site), site));
      }
      out.add(statement.map(this));
    }
  }

  private static Set<Variable> freeIn(Statement statement) {
    Statement loops =
        statement.isQuantified() ? statement.withBlocks(block -> List.of()) : statement;
    Effects effects = Effects.within(loops);
    return Sets.difference(effects.reads(), effects.writes());
  }

  /** For a statement that no expansion reaches, and that so stays plain: a check that none does. */
  Optional<Statement> ifUnreached(Statement statement) {
    return Optional.ofNullable(probes.get(statement.site()))
        .filter(probe -> probe.seen().isEmpty())
        .map(probe -> check(new Expr.Truth(false), Site.at(statement.site().span())));
  }

  boolean hasOneCopy(Statement statement) {
    return copies(statement).size() == 1;
  }

  boolean anyCopy(Statement statement, Predicate<Rewriter> test) {
    return copies(statement).stream().map(InlineValues::substitution).anyMatch(test);
  }

  /** Adds a copy for each set of values. Each is given a rewriter that puts them in. */
  void forEachCopy(Statement statement, BiConsumer<Rewriter, CodeBuffer> copy, CodeBuffer out) {
    choose(copies(statement), copy, out);
  }

  private List<Map<Variable, Expr>> copies(Statement statement) {
    Probe probe = probes.get(statement.site());
    if (probe == null) {
      return List.of(Map.of());
    }
    List<Map<Variable, Expr>> copies = new ArrayList<>();
    for (List<Expr> values : Lists.partition(probe.seen(), probe.variables().size())) {
      Map<Variable, Expr> copy = new LinkedHashMap<>();
      IntStream.range(0, values.size())
          .forEach(at -> copy.put(probe.variables().get(at), values.get(at)));
      copies.add(copy);
    }
    List<Variable> kept = new ArrayList<>(probe.variables());
    kept.removeIf(each -> !copies.stream().allMatch(copy -> isLiteral(copy.get(each))));
    kept.sort(
        Comparator.comparing(
            variable -> copies.stream().map(copy -> copy.get(variable)).distinct().count()));
    while (true) {
      copies.forEach(copy -> copy.keySet().retainAll(kept));
      List<Map<Variable, Expr>> distinct = copies.stream().distinct().toList();
      if (distinct.size() <= MOST_COPIES) {
        return distinct;
      }
      kept.remove(kept.size() - 1);
    }
  }

  private static boolean isLiteral(Expr value) {
    return value instanceof Expr.Constant || value instanceof Expr.Truth;
  }

  /** Fails only where the trial has run out of steps, and so has missed some values. */
  private static Statement check(Expr seen, Site site) {
    return new Statement.StaticCheck(seen, new Expr.Truth(true), missed(site), site);
  }

  private static Diagnostic missed(Site site) {
    return Diagnostic.of(
        Code.LIMIT_EXCEEDED,
        site.span(),
        "the program is too large to find the `inline` values of this vector loop");
  }

  private static Rewriter substitution(Map<Variable, Expr> values) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        return expr instanceof Place.Var whole && values.containsKey(whole.variable())
            ? values.get(whole.variable())
            : expr.map(this);
      }
    };
  }

  private static void choose(
      List<Map<Variable, Expr>> copies, BiConsumer<Rewriter, CodeBuffer> copy, CodeBuffer out) {
    Map<Variable, Expr> values = copies.get(0);
    Rewriter substitution = substitution(values);
    Expr applies =
        values.keySet().stream()
            .map(each -> Values.apply(BinaryOp.EQUAL, each.at(out.span()), values.get(each)))
            .reduce((left, right) -> Values.apply(BinaryOp.AND, left, right))
            .orElse(new Expr.Truth(true));
    if (copies.size() == 1) {
      if (!values.isEmpty()) {
        out.add(check(applies, out.site()));
      }
      copy.accept(substitution, out);
      return;
    }
    List<Statement> own = out.block(inner -> copy.accept(substitution, inner));
    List<Statement> others =
        out.block(inner -> choose(copies.subList(1, copies.size()), copy, inner));
    out.add(Hardening.inline(new Statement.If(applies, own, others, out.site())));
  }
}
