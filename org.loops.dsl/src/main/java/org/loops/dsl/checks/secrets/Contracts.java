package org.loops.dsl.checks.secrets;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.secrets.SecretsCheck.Purpose;
import org.loops.dsl.checks.secrets.hazards.HazardAnalysis;
import org.loops.dsl.checks.secrets.hazards.HazardAnalysis.Variant;
import org.loops.dsl.checks.secrets.hazards.Hazards;
import org.loops.dsl.checks.secrets.hazards.Hazards.Boundary;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;

/**
 * The contracts of the functions so far. Levels cannot say what a callee does with a stray slice or
 * an unwritten array, so under speculation it is analysed again for each such kind of call.
 */
final class Contracts {
  private final Policy policy;
  private final Purpose purpose;
  private final Target target;
  private final Map<String, SecurityContract> plain = new LinkedHashMap<>();
  private final Map<Variant, SecurityContract> variants = new HashMap<>();
  private final HazardAnalysis hazards;
  private boolean hasReset;

  Contracts(Program program, Policy policy, Purpose purpose, Target target) {
    hazards = new HazardAnalysis(program);
    this.policy = policy;
    this.purpose = purpose;
    this.target = target;
  }

  /** Its callees must have been added. */
  SecurityContract add(Function function, SecuritySignature signature) {
    Statement.walk(function.body(), statement -> hasReset |= statement instanceof Statement.Reset);
    SecurityContract contract = analyse(function, signature, Boundary.plain(function));
    plain.put(function.name(), contract);
    return contract;
  }

  /** Callees first. */
  Map<String, SecurityContract> all() {
    return plain;
  }

  SecurityContract of(String function) {
    return plain.get(function);
  }

  SecurityContract of(String function, Boundary entry) {
    SecurityContract known = variants.get(new Variant(function, entry));
    return known != null
        ? known
        : analyse(of(function).function(), of(function).signature(), entry);
  }

  private SecurityContract analyse(Function function, SecuritySignature signature, Boundary entry) {
    Variant variant = new Variant(function.name(), entry);
    Hazards found = policy.speculative() ? hazards.of(variant).hazards() : Hazards.none();
    FunctionScope scope = new FunctionScope(function, signature, found, policy, purpose, target);
    SecurityContract contract =
        new FunctionCheck(function, signature, scope)
            .contract(this, unfilledResults(function, variant));
    variants.put(variant, contract);
    return contract;
  }

  /**
   * The caller of an export function can read what an {@code ArrayInit} has left in a result.
   * Expansion drops an {@code ArrayInit} of a pointer, which then keeps its level.
   */
  private IntPredicate unfilledResults(Function function, Variant variant) {
    boolean mayHaveAny = hasReset && function.isExported() && !policy.expanded();
    return result -> mayHaveAny && hazards.of(variant).exit().values().get(result).hasUnwritten();
  }
}
