/**
 * The web console. A page reads and writes only by calling the API's endpoints as the signed-in
 * user, so grants, redaction and the audit trail cannot differ from the API's.
 *
 * <p>To add a page:
 *
 * <ol>
 *   <li>Write a function from a {@code Visit} to a {@code View}. Get its data from {@code
 *       visit.api()}, and build it from {@code flyloft.console.ui} and j2html, which escapes all
 *       text. If the API lacks something, add an endpoint.
 *   <li>List it in {@link flyloft.console.Pages}, by {@code Page.get}, or by {@code Page.form} if
 *       it posts to itself: a refusal then shows in the form, with what was typed. {@code
 *       Confirmation.page} asks before a destructive action. {@code inMenu} adds it to the menu.
 *   <li>Link to it, and give the tests' {@code SampleSite} what it needs to show something. They
 *       find every page by following links, and fail if one in the table cannot be reached.
 * </ol>
 *
 * <p>The content security policy allows no inline script or style. Styles and scripts are in {@code
 * resources/flyloft/console}, and {@code View.using} adds one to a page. htmx is on every page, and
 * a {@code Reply.Fragment} answers it.
 */
@NullMarked
package flyloft.console;

import org.jspecify.annotations.NullMarked;
