package org.loops.dsl.checks.secrets;

import com.google.common.base.Preconditions;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;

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
    return !isPublicAt(
        place,
        statement,
        each -> each.loads.getOrDefault(place.span(), each.stores.get(place.span())));
  }

  /** Whether the source counts on what a store to the place leaves there being public. */
  public boolean storesPublic(Place place, Span statement) {
    return isPublicAt(place, statement, each -> each.stores.get(place.span()));
  }

  /** The copies around an inlined call stand at the call, but name places of the callee. */
  private boolean isPublicAt(
      Place place,
      Span statement,
      java.util.function.Function<Observations, Observations.Contents> lookUp) {
    Observations.Contents contents = lookUp.apply(seen);
    if (contents == null) {
      return seen.calls.containsKey(statement)
          && enter(statement).isPublicAt(place, place.span(), lookUp);
    }
    return contents.levelsFor(place).stream().noneMatch(this::isSecret);
  }

  /** Whether the statement shows something of a secret by a branch, an address or an operand. */
  public boolean reveals(Span statement, Code way) {
    return isSecret(
        seen.revealed.getOrDefault(new Observations.Exposure(statement, way), Level.PUBLIC));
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
