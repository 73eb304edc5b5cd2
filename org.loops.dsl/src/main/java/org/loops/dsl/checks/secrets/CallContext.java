package org.loops.dsl.checks.secrets;

import com.google.common.base.Preconditions;
import com.google.common.collect.Maps;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Variable;

/**
 * One function as some caller runs it, that is, with certain variables of its signature secret. For
 * {@code fn sum(a)}, the load of {@code a[0]} gives a secret in the context of {@code sum(key)},
 * and not in that of {@code sum(table)}.
 */
public final class CallContext {
  private final SecretFlows flows;
  private final SecurityContract contract;
  private final Observations seen;
  private final BitSet secrets = new BitSet();

  /** The caller sets some variables, and the rest follows from those. */
  CallContext(SecretFlows flows, String function, BitSet given) {
    this.flows = flows;
    contract = flows.contractOf(function);
    seen = contract.observations();
    List<Level> values = contract.solution().values();
    for (int variable = 0; variable < values.size(); variable++) {
      secrets.set(variable, secrecyOf(values.get(variable), given) != Secrecy.PUBLIC);
    }
  }

  public Function function() {
    return contract.function();
  }

  /** Whether that parameter is a secret word, which a pointer to secrets is not. */
  public boolean passesSecretWord(int parameter) {
    return !function().parameters().get(parameter).isArray()
        && isSecret(contract.signature().parameters().get(parameter).content().normal());
  }

  public boolean hasCall(Span statement) {
    return seen.calls.containsKey(statement);
  }

  /** The context of the function that this statement calls. */
  public CallContext enter(Span call) {
    Observations.Binding binding = seen.calls.get(call);
    Preconditions.checkArgument(binding != null, "the source has no call at %s", call);
    return new CallContext(flows, binding.callee(), secretsOf(binding));
  }

  BitSet secretsOf(Observations.Binding call) {
    BitSet passed = new BitSet();
    for (int variable = 0; variable < call.values().size(); variable++) {
      passed.set(variable, isSecret(call.values().get(variable)));
    }
    return passed;
  }

  /**
   * Whether the load for a place of a statement may give a secret. An unknown place may. For {@code
   * a[i] += x}, it takes the level after the store, which is at least that before it.
   */
  public boolean loadsSecret(Place place, Span statement) {
    return !isPublicAt(place, statement, /* isLoad= */ true);
  }

  /** Whether the source counts on what a store to the place leaves there being public. */
  public boolean storesPublic(Place place, Span statement) {
    return isPublicAt(place, statement, /* isLoad= */ false);
  }

  private boolean isPublicAt(Place place, Span statement, boolean isLoad) {
    Span span = place.span();
    Map<Optional<Variable>, Level> all =
        (isLoad && seen.loads.containsRow(span) ? seen.loads : seen.stores).row(span);
    if (all.isEmpty()) {
      // The copies around an inlined call stand at the call, but name places of the callee.
      return hasCall(statement) && enter(statement).isPublicAt(place, span, isLoad);
    }
    // One span may stand for several arrays, but the access may name its own.
    Optional<Variable> base = place.operands().stream().findFirst().flatMap(CallContext::baseOf);
    Map<Optional<Variable>, Level> named =
        Maps.filterKeys(
            all,
            array -> array.isPresent() && base.filter(array.get()::isLifeOfSameAs).isPresent());
    return (named.isEmpty() ? all : named).values().stream().noneMatch(this::isSecret);
  }

  /** The address of a cell is that of its array plus an offset. */
  private static Optional<Variable> baseOf(Expr address) {
    if (address instanceof Expr.Binary sum) {
      return baseOf(sum.left());
    }
    if (address instanceof Expr.AddressOf array) {
      return Optional.of(array.variable());
    }
    return address instanceof Place.Var word ? Optional.of(word.variable()) : Optional.empty();
  }

  /** Whether the statement shows something of a secret by a branch, an address or an operand. */
  public boolean reveals(Span statement, Code way) {
    return isSecret(seen.revealed.row(statement).getOrDefault(way, Level.PUBLIC));
  }

  Secrecy secrecyOf(Level level) {
    return secrecyOf(level, secrets);
  }

  private static Secrecy secrecyOf(Level level, BitSet secretVariables) {
    Secrecy secrecy = Secrecy.PUBLIC;
    for (Level.Dependence each : level.dependences()) {
      if (each.source() == Level.SECRET || secretVariables.get(each.source())) {
        if (!each.isSpeculative()) {
          return Secrecy.SECRET;
        }
        secrecy = Secrecy.TRANSIENT;
      }
    }
    return secrecy;
  }

  private boolean isSecret(Level level) {
    return secrecyOf(level) == Secrecy.SECRET;
  }

  @Override
  public boolean equals(Object object) {
    return object instanceof CallContext other
        && seen == other.seen
        && secrets.equals(other.secrets);
  }

  @Override
  public int hashCode() {
    return Objects.hash(function().name(), secrets);
  }
}
