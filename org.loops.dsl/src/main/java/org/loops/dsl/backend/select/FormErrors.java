package org.loops.dsl.backend.select;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Says which operands an intrinsic was given, and which it takes. */
final class FormErrors {
  private static final int MOST_SHOWN = 8;

  private FormErrors() {}

  static Diagnostic explain(
      Instruction row, List<Operand> outputs, List<Operand> inputs, Site site) {
    String given =
        signature(
            outputs.stream().map(FormErrors::describe), inputs.stream().map(FormErrors::describe));
    Diagnostic diagnostic =
        site.diagnostic(Code.NO_SUCH_FORM, "`#%s` has no form `%s`".formatted(row, given));
    // Very many forms differ only in their constants, and a few show the rule.
    List<Form> forms = row.forms();
    for (Form form :
        forms.size() > MOST_SHOWN
            ? List.of(forms.get(0), forms.get(1), Iterables.getLast(forms))
            : forms) {
      String offered = signature(describe(row.outputs(), form), describe(row.inputs(), form));
      diagnostic = diagnostic.cure("it has `" + offered + "`");
    }
    boolean updatesMemory =
        outputs.stream().anyMatch(output -> output instanceof Operand.Memory)
            && row.outputs().stream().anyMatch(row.inputs()::contains);
    return updatesMemory
        ? diagnostic.cure(
            "a result in memory must be the very operand that the instruction updates")
        : diagnostic;
  }

  private static String signature(Stream<String> outputs, Stream<String> inputs) {
    String results = outputs.collect(Collectors.joining(", "));
    return (results.isEmpty() ? "" : results + " = ")
        + inputs.collect(Collectors.joining(", ", "(", ")"));
  }

  private static Stream<String> describe(List<Port> ports, Form form) {
    return ports.stream()
        .filter(port -> !(port instanceof Port.InFlag))
        .map(port -> describe(port, form));
  }

  private static String describe(Port port, Form form) {
    if (port instanceof Port.Explicit explicit) {
      Set<Form.Kind> kinds = form.operands().get(explicit.position());
      return kinds.stream().map(Form.Kind::description).distinct().collect(Collectors.joining("|"));
    }
    return port instanceof Port.Fixed ? "register" : port.isBool() ? "condition" : "address";
  }

  private static String describe(Operand operand) {
    if (operand instanceof Value value) {
      return value.bank().description();
    }
    if (operand instanceof Operand.Immediate constant) {
      return constant.value() != (int) constant.value() ? "64-bit constant" : "constant";
    }
    return operand instanceof Operand.Memory ? "memory" : "condition";
  }
}
