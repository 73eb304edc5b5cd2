package org.loops.dsl.syntax;

import java.util.Map;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.util.EcoreUtil;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.ast.Access;
import org.loops.dsl.syntax.ast.AstFactory;
import org.loops.dsl.syntax.ast.CountedStep;
import org.loops.dsl.syntax.ast.EachStep;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.SpillClause;
import org.loops.dsl.syntax.ast.Subscript;

/**
 * In {@code for i = 0 to n [spill=is] { ... }} the parser reads the clause as an index of {@code
 * n}. This gives it back to the loop.
 */
final class SpillClauses {
  private SpillClauses() {}

  static void recognise(EObject loop, Map<EObject, Span> spans) {
    EObject head = lastOfHead(loop);
    int end = spans.get(head).end();
    EObject last = head;
    while (!(last instanceof Access) && !last.eContents().isEmpty()) {
      last = last.eContents().get(last.eContents().size() - 1);
    }
    if (!(last instanceof Access access) || spans.get(access).end() != end || !isClause(access)) {
      return;
    }
    Span whole = spans.get(access);
    Name array = access.getArray();
    int nameEnd = spans.get(array).end();
    SpillClause clause = AstFactory.eINSTANCE.createSpillClause();
    clause.setSlot(access.getSubscript().getSlot());
    int bracket = whole.file().text().lastIndexOf('[', spans.get(access.getSubscript()).start());
    spans.put(clause, whole.between(bracket, end));
    for (EObject above = access.eContainer(); above != loop; above = above.eContainer()) {
      spans.put(above, whole.between(spans.get(above).start(), nameEnd));
    }
    EcoreUtil.replace(access, array);
    if (loop instanceof CountedStep counted) {
      counted.setSpill(clause);
    } else {
      ((EachStep) loop).setSpill(clause);
    }
  }

  /** What stands directly before the body. */
  private static EObject lastOfHead(EObject loop) {
    if (loop instanceof EachStep each) {
      return each.getSpill() != null ? each.getSpill() : each.getDomain();
    }
    CountedStep counted = (CountedStep) loop;
    if (counted.getSpill() != null) {
      return counted.getSpill();
    }
    return counted.getStep() != null ? counted.getStep() : counted.getBound();
  }

  private static boolean isClause(Access access) {
    Subscript subscript = access.getSubscript();
    return subscript.getIndex() instanceof Name word
        && word.getText().equals("spill")
        && !access.isUnscaled()
        && subscript.getAlignment() == null
        && subscript.getView() == null
        && subscript.getLength() == null;
  }
}
