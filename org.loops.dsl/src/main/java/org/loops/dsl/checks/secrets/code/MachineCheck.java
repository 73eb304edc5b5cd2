package org.loops.dsl.checks.secrets.code;

import static com.google.common.base.Preconditions.checkState;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.secrets.CallContext;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;

/**
 * Follows the secrets of each export function through its instructions and those of its callees.
 */
public final class MachineCheck {
  /** One function, with the secrets that the source says it is called with. */
  private record Invocation(String function, CallContext context) {}

  /**
   * All that a caller needs.
   *
   * @param leaks by the mask of what each reveals, the first instruction that does
   */
  record Summary(Taints atReturn, Map<Long, MachineLeak> leaks) {}

  private final Map<String, MachineFunction> functions = new HashMap<>();
  private final Map<Invocation, Summary> summaries = new HashMap<>();
  final RowDependences dependences = new RowDependences();
  final Target target;
  final Abi convention;
  final boolean doit;

  /** Takes finished code. */
  public MachineCheck(MachineProgram code, Target target, Abi convention, boolean doit) {
    code.functions().forEach(function -> functions.put(function.name(), function));
    this.target = target;
    this.convention = convention;
    this.doit = doit;
  }

  /**
   * Throws {@link IllegalStateException} at the first leak that the compiler has added to the
   * export function of this context.
   */
  public void confirm(CallContext entry) {
    long secrets = ~publicRegisters(entry);
    summary(entry.function().name(), entry)
        .leaks()
        .forEach((mask, leak) -> checkState((mask & secrets) == 0, "%s", leak));
  }

  /** Whatever else the caller has left in a register or a flag may be secret. */
  private long publicRegisters(CallContext entry) {
    List<Bank> banks =
        entry.function().parameters().stream().map(each -> bankOf(each.type())).toList();
    List<Register> registers = convention.arguments(banks).orElseThrow();
    long known = Taints.original(target.stackPointer());
    for (int index = 0; index < registers.size(); index++) {
      known |= entry.passesSecretWord(index) ? 0 : Taints.original(registers.get(index));
    }
    return known;
  }

  private Bank bankOf(Type type) {
    return type instanceof Type.Word word && word.bits() > target.bits(Bank.GENERAL)
        ? Bank.VECTOR
        : Bank.GENERAL;
  }

  Summary summary(String function, CallContext context) {
    Invocation invocation = new Invocation(function, context);
    Summary summary = summaries.get(invocation);
    if (summary == null) {
      summary = new TaintFlow(this, context).through(functions.get(function).blocks());
      summaries.put(invocation, summary);
    }
    return summary;
  }
}
