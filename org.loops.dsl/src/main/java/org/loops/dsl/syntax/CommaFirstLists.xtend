package org.loops.dsl.syntax

import java.util.ArrayDeque
import java.util.HashMap
import java.util.HashSet
import org.eclipse.xtext.formatting2.regionaccess.ISemanticRegion
import org.loops.dsl.syntax.ast.Declaration
import org.loops.dsl.syntax.ast.EachStep
import org.loops.dsl.syntax.ast.FunctionDefinition

import static extension org.loops.dsl.syntax.Spacing.*

/** The lists of a file in which a line starts with a comma. A list is known by its first token. */
package class CommaFirstLists {
  val starts = new HashSet<ISemanticRegion>
  val startByComma = new HashMap<ISemanticRegion, ISemanticRegion>

  new(ISemanticRegion firstToken) {
    // The start of the latest list, inside each open bracket.
    val latest = new ArrayDeque<ISemanticRegion>
    for (var token = firstToken; token !== null; token = token.nextSemanticRegion) {
      if (token.isCloser) {
        val start = latest.pop
        if (token.closesStackedParameters(start)) {
          starts.add(start)
        }
      } else if (token.startsBareList) {
        latest.poll
        latest.push(token)
      }
      if (token.isOpener) {
        latest.push(token.nextSemanticRegion)
      } else if (token.text == ',' && token.startsLine) {
        val start = token.firstDeclarator ?: latest.peek
        starts.add(start)
        startByComma.put(token, start)
      }
    }
  }

  def boolean startsAt(ISemanticRegion token) {
    starts.contains(token)
  }

  /** Null for any token but a comma at the start of a line. */
  def ISemanticRegion startOf(ISemanticRegion comma) {
    startByComma.get(comma)
  }

  /** Where a list without brackets may start. */
  private static def boolean startsBareList(ISemanticRegion token) {
    val previous = token.previousSemanticRegion
    token.startsUnit || #['->', 'return', 'to', 'downto'].contains(previous.text) ||
      (previous.text == 'for' && previous.semanticElement instanceof EachStep)
  }

  private static def ISemanticRegion firstDeclarator(ISemanticRegion comma) {
    switch owner : comma.semanticElement {
      Declaration: comma.textRegionAccess.regionForEObject(owner.variables.head).previousHiddenRegion.nextSemanticRegion
    }
  }

  /** With each parenthesis at the start of a line, parameters are laid out so even without such a comma. */
  private static def boolean closesStackedParameters(ISemanticRegion closer, ISemanticRegion start) {
    closer.semanticElement instanceof FunctionDefinition && closer.startsLine && !start.startsLine &&
      start.previousSemanticRegion.startsLine
  }
}
