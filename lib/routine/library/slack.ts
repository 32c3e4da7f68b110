/** The three characters with which Slack writes mentions and links. */
const ESCAPE = `replace: '&', '&amp;' | replace: '<', '&lt;' | replace: '>', '&gt;'`;

/** An input as escaped text of at most `limit` characters, never cut inside an entity. */
function fitted(input: string, limit: number): string {
  return [
    `{% assign whole = inputs.${input} | default: '' | ${ESCAPE} %}`,
    `{% if whole.size <= ${limit} %}{{ whole }}{% else %}`,
    `{% assign cut = whole | truncate: ${limit - 1}, '' %}`,
    `{% assign rest = cut | append: ' ' | split: '&' | last %}`,
    `{% if cut contains '&' %}{% unless rest contains ';' %}`,
    `{% assign size = cut.size | minus: rest.size %}{% assign cut = cut | slice: 0, size %}`,
    '{% endunless %}{% endif %}{{ cut }}…{% endif %}',
  ].join('');
}

// The limits are those of a header block and a section block.
export const SLACK_NOTIFIER = `description: Posts a message to the Slack channel of the incoming webhook in the secret SLACK_WEBHOOK_URL.
inputs:
  text: { type: string, minLength: 1, description: 'The message. It is shown as it is, and mentions nobody.' }
  title: { type: string, default: null, description: A heading. }
  url: { type: string, pattern: '^(https?://[^\\s<>|]+)?$', maxLength: 500, default: null, description: A link to put below it. }
workflow:
  - step: message
    agent: set
    inputs:
      title: "${fitted('title', 150)}"
      text: "${fitted('text', 3000)}"
  - step: blocks
    agent: filter
    inputs:
      items:
        - { type: header, text: { type: plain_text, text: "{{ workflow.message.output.title }}", emoji: false } }
        - { type: section, text: { type: plain_text, text: "{{ workflow.message.output.text }}", emoji: false } }
        - type: section
          text:
            type: mrkdwn
            text: "{{ inputs.url | default: nil | ${ESCAPE} | prepend: '<' | append: '>' | default: '' }}"
            verbatim: true
      where: item.text.text != ''
  - step: post
    agent: http
    inputs:
      url: "{{ secrets.SLACK_WEBHOOK_URL }}"
      method: POST
      body:
        # Shown in notifications, and by Slack's imitators, which also act on a bare @channel.
        text: "{{ workflow.message.output.title | default: nil | append: '\\n' | default: '' | append: workflow.message.output.text | replace: '@', '@\\u200b' }}"
        mrkdwn: false
        blocks: "{{ workflow.blocks.output }}"
        unfurl_links: false
        unfurl_media: false
    # A webhook that does not exist can redirect to a page, which answers 200.
    check: output.body == 'ok'
outputs:
  sent: true
`;
